MATCH (a:Account)-[l:TRANSFER*3]->(a)
WHERE l[0].at < l[1].at < l[2].at AND l[2].at < l[0].at + 172800000
RETURN count(*) AS n
