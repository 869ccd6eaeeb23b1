MATCH (p:Person)-[:HOLDS]->(a:Account)-[t:TRANSFER]->(b:Account) WHERE b.risk = 97 RETURN p.country AS country, sum(t.amount) AS total
