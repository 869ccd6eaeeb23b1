// Money that comes back to its payer through others, one payment after another.
MATCH (a:Account)-[p:PAID]->(b)-[q:PAID]->(c)-[r:PAID]->(a)
WHERE p.at < q.at < r.at
RETURN a.name AS payer, [b.name, c.name] AS via, r.amount AS returned
