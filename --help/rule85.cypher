MATCH (p:Person)-[:HOLDS]->(:Account)-[t:TRANSFER]->(:Account)<-[:HOLDS]-(q:Person) WHERE t.amount > 3500 RETURN p.country AS payer, q.country AS payee, count(*) AS n
