SELECT kind, count(*) AS n FROM transfers i JOIN transfers o ON o.src = i.dst JOIN accounts r ON r.id = i.dst
WHERE i."at" < o."at" AND o."at" < i."at" + 600000 AND o.amount >= 100 GROUP BY 1
