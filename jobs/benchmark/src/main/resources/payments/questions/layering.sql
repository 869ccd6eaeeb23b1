WITH RECURSIVE large AS MATERIALIZED (FROM transfers WHERE amount > 150),
trail(node, last, hops) AS (
  SELECT dst, t."at", 1 FROM large t JOIN accounts a ON a.id = src WHERE flagged
  UNION ALL SELECT dst, t."at", hops + 1 FROM trail JOIN large t ON src = node WHERE last < t."at" AND hops < 5)
SELECT hops, count(*) AS n FROM trail GROUP BY 1
