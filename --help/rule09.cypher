MATCH (a:Account)-[t:TRANSFER]->(b:Account) WHERE t.amount > 4700 AND a.risk > 99 RETURN b.kind AS kind, count(*) AS n
