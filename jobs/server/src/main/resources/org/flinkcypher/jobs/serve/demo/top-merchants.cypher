MATCH (payer)-[p:PAID]->(m:Account {kind: 'merchant'})
RETURN m.name AS merchant, sum(p.amount) AS takings, count(DISTINCT payer) AS customers
ORDER BY takings DESC LIMIT 10
