// As ic14.cypher, but anchored on each pair's nodes, so that Neo4j need not find them by their ids.
MATCH route = allShortestPaths((:Person {id: $person1Id})-[:KNOWS*0..]-(:Person {id: $person2Id}))
CALL (route) {
  UNWIND relationships(route) AS k
  UNWIND [startNode(k), endNode(k)] AS x
  WITH x, CASE x WHEN startNode(k) THEN endNode(k) ELSE startNode(k) END AS y
  UNWIND [(x)<-[:HAS_CREATOR]-(c:Comment) | c] AS c
  UNWIND [(c)-[:REPLY_OF]->(m) | m] AS m
  WITH m, y WHERE y IN [(m)-[:HAS_CREATOR]->(author) | author]
  RETURN toFloat(sum(CASE WHEN m:Post THEN 1.0 ELSE 0.5 END)) AS weight
}
RETURN [p IN nodes(route) | p.id] AS people, weight
ORDER BY weight DESC
