MATCH (a:Account)-[t:TRANSFER]->(b:Account) WHERE t.amount > 3500 AND a.risk > 95 RETURN b.kind AS kind, count(*) AS n
