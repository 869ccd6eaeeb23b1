MATCH (a:Account)-[t:TRANSFER]->(b:Account) WHERE t.amount > 2900 AND a.risk > 93 RETURN b.kind AS kind, count(*) AS n
