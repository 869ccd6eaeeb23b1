// The two people with whom $me shares the most friends, among those not yet friends.
MATCH (me:Person {handle: $me})-[:KNOWS]-(friend)-[:KNOWS]-(other)
WHERE other <> me AND NOT (me)-[:KNOWS]-(other)
RETURN other.handle AS suggestion, count(friend) AS shared
ORDER BY shared DESC, suggestion
LIMIT 2
