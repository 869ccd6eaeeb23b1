SELECT c.country, d.os, max(t.amount) AS most
FROM companies c JOIN company_holds h ON h.src = c.id JOIN paid t ON t.src = h.dst
JOIN uses u ON u.src = t.dst JOIN devices d ON d.id = u.dst WHERE t.dst_risk = $risk GROUP BY ALL
