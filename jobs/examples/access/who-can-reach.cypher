// Groups nest to any depth, and may even form a cycle.
MATCH (user:User)-[:MEMBER_OF*]->(:Group)-[:MAY_USE]->(resource:Resource)
RETURN DISTINCT user.name AS user, resource.name AS resource
