MATCH (source:Account)-[:TRANSFER*]->(reached:Account) WHERE source.flagged
RETURN count(DISTINCT reached) AS n
