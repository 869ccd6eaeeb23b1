SELECT sum(arriving.n * leaving.n) AS n
FROM (SELECT dst, count(*) AS n FROM follows GROUP BY dst) arriving
JOIN person b ON b.id = arriving.dst AND b.age < 50
JOIN (SELECT g.src, count(*) AS n FROM follows g JOIN person c ON c.id = g.dst WHERE c.age > 25 GROUP BY g.src) leaving
  ON leaving.src = arriving.dst
