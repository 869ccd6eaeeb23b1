// As ic14.cypher, but anchored on the nodes: Neo4j does not turn the OR of ids into seeks.
MATCH route = allShortestPaths((:Person {id: $person1Id})-[:KNOWS*0..]-(:Person {id: $person2Id}))
CALL (route) {
  UNWIND relationships(route) AS k
  UNWIND [[startNode(k), endNode(k)], [endNode(k), startNode(k)]] AS pair
  WITH pair[0] AS x, pair[1] AS y
  MATCH (x)<-[:HAS_CREATOR]-(:Comment)-[:REPLY_OF]->(m:Message)-[:HAS_CREATOR]->(y)
  RETURN toFloat(sum(CASE WHEN m:Post THEN 1.0 ELSE 0.5 END)) AS weight
}
RETURN [p IN nodes(route) | p.id] AS people, weight
ORDER BY weight DESC
