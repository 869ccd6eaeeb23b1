WITH sales AS MATERIALIZED (SELECT dst, amount FROM transfers t JOIN accounts s ON s.id = t.dst WHERE kind = 'merchant')
SELECT dst AS shop, count(*) AS n FROM sales JOIN (SELECT dst, max(amount) AS record FROM sales GROUP BY 1) USING (dst)
WHERE amount >= record // 10 GROUP BY 1
