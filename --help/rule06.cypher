MATCH (a:Account)-[t:TRANSFER]->(b:Account) WHERE t.amount > 3800 AND a.risk > 96 RETURN b.kind AS kind, count(*) AS n
