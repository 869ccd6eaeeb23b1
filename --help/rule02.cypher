MATCH (a:Account)-[t:TRANSFER]->(b:Account) WHERE t.amount > 2600 AND a.risk > 92 RETURN b.kind AS kind, count(*) AS n
