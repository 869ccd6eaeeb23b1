MATCH (a:Person)-[:IS_LOCATED_IN]->()-[:IS_PART_OF]->(country:Country)
MATCH (b:Person)-[:IS_LOCATED_IN]->()-[:IS_PART_OF]->(country)
MATCH (c:Person)-[:IS_LOCATED_IN]->()-[:IS_PART_OF]->(country)
MATCH (a)-[:KNOWS]-(b)-[:KNOWS]-(c)-[:KNOWS]-(a)
RETURN count(*) AS n
