MATCH (a:Account)-[t:TRANSFER]->(b:Account) WHERE t.amount > 3200 AND a.risk > 94 RETURN b.kind AS kind, count(*) AS n
