SELECT a.kind, count(*) AS n, count(t.dst) AS flagged
FROM accounts a LEFT JOIN paid t ON t.src = a.id AND t.dst_flagged WHERE a.risk = $risk GROUP BY ALL
