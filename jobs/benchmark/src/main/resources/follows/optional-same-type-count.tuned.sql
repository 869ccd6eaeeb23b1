SELECT sum(arriving.n * leaving.n) AS n
FROM (SELECT dst, count(*) AS n FROM follows GROUP BY dst) arriving
JOIN (SELECT src, count(*) AS n FROM follows GROUP BY src) leaving ON leaving.src = arriving.dst
