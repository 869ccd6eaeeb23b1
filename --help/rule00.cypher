MATCH (a:Account)-[t:TRANSFER]->(b:Account) WHERE t.amount > 2000 AND a.risk > 90 RETURN b.kind AS kind, count(*) AS n
