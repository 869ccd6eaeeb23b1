WITH k AS (SELECT src, dst FROM knows UNION ALL SELECT dst, src FROM knows),
degree AS (SELECT src, count(*) AS n FROM k GROUP BY 1),
interests AS (SELECT src, count(*) AS n FROM has_interest GROUP BY 1),
beyond AS (SELECT k.src, sum(n) AS n FROM k JOIN interests i ON i.src = k.dst GROUP BY 1)
SELECT sum(d.n * b.n) AS n FROM k JOIN degree d ON d.src = k.src JOIN beyond b ON b.src = k.dst
