WITH RECURSIVE reached(id) AS (
  SELECT DISTINCT dst FROM transfers t JOIN accounts a ON a.id = src WHERE flagged
  UNION SELECT dst FROM reached r JOIN transfers ON src = r.id)
SELECT count(*) AS n FROM reached
