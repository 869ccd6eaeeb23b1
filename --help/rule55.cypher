MATCH (a:Account)-[t:TRANSFER]->(b:Account) WHERE t.amount > 3500 AND NOT (b)-[:TRANSFER]->(a) RETURN a.kind AS kind, count(*) AS n
