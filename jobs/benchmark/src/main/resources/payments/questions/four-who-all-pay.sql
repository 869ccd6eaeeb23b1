WITH pays AS MATERIALIZED (SELECT src, dst, count(*) AS n FROM transfers GROUP BY 1, 2),
three AS MATERIALIZED (
  SELECT x.src AS a, x.dst AS b, y.dst AS c, x.n * y.n * z.n AS n
  FROM pays x JOIN pays y ON y.src = x.dst JOIN pays z ON z.src = x.src AND z.dst = y.dst),
first AS MATERIALIZED (
  SELECT x.src AS a, x.dst AS b, y.dst AS d, y.n * z.n AS n
  FROM pays x JOIN pays y ON y.src = x.dst JOIN pays z ON z.src = x.src AND z.dst = y.dst),
pairs AS MATERIALIZED (SELECT c, d, sum(t.n * f.n) AS n FROM three t JOIN first f USING (a, b) GROUP BY 1, 2)
SELECT sum(p.n * last.n) AS n FROM pairs p JOIN pays last ON last.src = p.c AND last.dst = p.d
