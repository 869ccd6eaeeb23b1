MATCH (a:Account)-[t:TRANSFER]->(b:Account) WHERE t.amount > 4100 AND a.risk > 97 RETURN b.kind AS kind, count(*) AS n
