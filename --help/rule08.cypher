MATCH (a:Account)-[t:TRANSFER]->(b:Account) WHERE t.amount > 4400 AND a.risk > 98 RETURN b.kind AS kind, count(*) AS n
