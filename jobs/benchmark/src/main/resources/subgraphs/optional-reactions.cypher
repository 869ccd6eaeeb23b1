MATCH (:Tag)<-[:HAS_TAG]-(post:Post)-[:HAS_CREATOR]->(:Person)
OPTIONAL MATCH (post)<-[:LIKES]-(:Person)
OPTIONAL MATCH (post)<-[:REPLY_OF]-(:Comment)
RETURN count(*) AS n
