MATCH (p:Person)-[:HAS_INTEREST]->(:Tag), (p)<-[:HAS_MEMBER]-(:Forum), (p)<-[:HAS_CREATOR]-(:Post)
RETURN count(*) AS n
