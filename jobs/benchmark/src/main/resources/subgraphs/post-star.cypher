MATCH (post:Post)-[:HAS_TAG]->(:Tag), (post)-[:HAS_CREATOR]->(:Person), (post)<-[:LIKES]-(:Person), (post)<-[:REPLY_OF]-(:Comment)
RETURN count(*) AS n
