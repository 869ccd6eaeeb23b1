MATCH (a:Account)-[t:TRANSFER]->(b:Account) WHERE t.amount > 2900 AND NOT (b)-[:TRANSFER]->(a) RETURN a.kind AS kind, count(*) AS n
