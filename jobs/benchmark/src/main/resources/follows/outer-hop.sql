SELECT a.age AS follower, hop.age AS followed, count(*) AS n
FROM person a
LEFT JOIN (SELECT f.src, f.dst, b.age FROM follows f JOIN person b ON b.id = f.dst) hop ON hop.src = a.id
GROUP BY a.age, hop.age
