SELECT s.id AS shop, sum(amount) AS takings FROM transfers t JOIN accounts s ON s.id = t.dst WHERE kind = 'merchant' GROUP BY 1
