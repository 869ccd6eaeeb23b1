MATCH (a:Person)-[:KNOWS]-(b:Person)-[:KNOWS]-(c:Person)
WHERE a <> c AND NOT (a)-[:KNOWS]-(c)
MATCH (c)-[:HAS_INTEREST]->(:Tag)
RETURN count(*) AS n
