MATCH (a)-[:TRANSFER]->(b)-[:TRANSFER]->(c)-[:TRANSFER]->(d), (a)-[:TRANSFER]->(c), (a)-[:TRANSFER]->(d), (b)-[:TRANSFER]->(d)
RETURN count(*) AS n
