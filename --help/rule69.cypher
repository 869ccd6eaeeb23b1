MATCH (a:Account)-[s:TRANSFER]->(b:Account)-[t:TRANSFER]->(a) WHERE a.risk = 99 AND t.amount >= s.amount RETURN a.id AS account, count(*) AS n
