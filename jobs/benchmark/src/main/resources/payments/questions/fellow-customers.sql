WITH risky AS (
  SELECT dst, count(*) AS n, min(t.id) AS one FROM transfers t JOIN accounts a ON a.id = src WHERE flagged GROUP BY 1)
SELECT s.id AS shop, count(DISTINCT src) AS n
FROM transfers t JOIN risky r USING (dst) JOIN accounts s ON s.id = dst JOIN accounts o ON o.id = src
WHERE s.kind = 'merchant' AND o.risk >= 85 AND (r.n > 1 OR one <> t.id) GROUP BY 1
