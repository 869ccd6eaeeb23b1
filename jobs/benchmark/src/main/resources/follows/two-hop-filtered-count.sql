SELECT count(*) AS n
FROM (SELECT f.dst FROM follows f JOIN person b ON b.id = f.dst WHERE b.age < 50) arriving
JOIN (SELECT g.src FROM follows g JOIN person c ON c.id = g.dst WHERE c.age > 25) leaving ON leaving.src = arriving.dst
