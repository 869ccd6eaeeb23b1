MATCH (a:Account)-[t:TRANSFER]->(b:Account) WHERE t.amount > 2300 AND a.risk > 91 RETURN b.kind AS kind, count(*) AS n
