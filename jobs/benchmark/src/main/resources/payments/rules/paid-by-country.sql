SELECT p.country, sum(t.amount) AS total
FROM people p JOIN person_holds h ON h.src = p.id JOIN paid t ON t.src = h.dst WHERE t.dst_risk = $risk GROUP BY ALL
