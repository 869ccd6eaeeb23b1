SELECT t.src_kind AS kind, count(*) AS n
FROM accounts a JOIN uses u ON u.src = a.id JOIN devices d ON d.id = u.dst
JOIN uses v ON v.dst = d.id AND v.id <> u.id JOIN paid t ON t.src = v.src
WHERE a.risk = $risk AND t.amount > 500 GROUP BY ALL
