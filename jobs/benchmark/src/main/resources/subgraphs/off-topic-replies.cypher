MATCH (tag:Tag)<-[:HAS_TAG]-(:Post)<-[:REPLY_OF]-(reply:Comment)
MATCH (reply)-[:HAS_TAG]->(other:Tag)
WHERE other <> tag AND NOT (reply)-[:HAS_TAG]->(tag)
RETURN count(*) AS n
