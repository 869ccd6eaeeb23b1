MATCH (a:Account)-[t:TRANSFER]->(b:Account)
WHERE t.amount > $large AND a.risk > $risk
RETURN b.kind AS kind, count(*) AS n
