MATCH (a:Account)-[t:TRANSFER]->(b:Account) WHERE t.amount > 3200 AND NOT (b)-[:TRANSFER]->(a) RETURN a.kind AS kind, count(*) AS n
