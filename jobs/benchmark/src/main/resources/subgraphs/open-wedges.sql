WITH k AS (SELECT src, dst FROM knows UNION ALL SELECT dst, src FROM knows),
interests AS (SELECT src, count(*) AS n FROM has_interest GROUP BY 1)
SELECT sum(n) AS n
FROM k x JOIN k y ON y.src = x.dst AND y.dst <> x.src JOIN interests i ON i.src = y.dst
  ANTI JOIN k z ON z.src = x.src AND z.dst = y.dst
