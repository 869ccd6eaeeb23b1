// Money that is back with its payer after three payments
MATCH (a:Account)-[p:PAID]->(b)-[q:PAID]->(c)-[r:PAID]->(a)
WHERE p.amount > q.amount > r.amount > 500
RETURN a.name AS payer, b.name AS via, c.name AS last, r.amount AS returned
ORDER BY returned DESC
