MATCH (a:Person)-[:KNOWS]->(b:Person)-[:HAS_INTEREST]->(:Tag)<-[:HAS_INTEREST]-(a)
RETURN count(*) AS n
