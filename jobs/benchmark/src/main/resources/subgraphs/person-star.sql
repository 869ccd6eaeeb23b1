SELECT sum(i.n * m.n * c.n) AS n
FROM (SELECT src AS p, count(*) AS n FROM has_interest GROUP BY 1) i
  JOIN (SELECT dst AS p, count(*) AS n FROM has_member GROUP BY 1) m USING (p)
  JOIN (SELECT dst AS p, count(*) AS n FROM post_creator GROUP BY 1) c USING (p)
