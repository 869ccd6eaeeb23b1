MATCH (a:Person)-[:KNOWS]-(b:Person)
MATCH (b)-[:KNOWS]-(c:Person)
MATCH (c)-[:KNOWS]-(d:Person)-[:HAS_INTEREST]->(:Tag)
RETURN count(*) AS n
