SELECT sum(arriving.n * coalesce(leaving.n, 1)) AS n
FROM (SELECT dst, count(*) AS n FROM follows GROUP BY dst) arriving
LEFT JOIN (SELECT src, count(*) AS n FROM has_interest GROUP BY src) leaving ON leaving.src = arriving.dst
