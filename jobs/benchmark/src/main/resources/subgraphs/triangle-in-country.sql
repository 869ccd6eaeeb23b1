WITH k AS (SELECT src, dst FROM knows UNION ALL SELECT dst, src FROM knows),
home AS (SELECT l.src, p.dst FROM person_located_in l JOIN place_part_of p ON p.src = l.dst),
near AS MATERIALIZED (SELECT k.* FROM k JOIN home a ON a.src = k.src JOIN home b ON b.src = k.dst AND b.dst = a.dst)
SELECT count(*) AS n FROM near x JOIN near y ON y.src = x.dst JOIN near z ON z.src = y.dst AND z.dst = x.src
