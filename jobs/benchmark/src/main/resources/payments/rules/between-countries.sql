SELECT p.country AS payer, q.country AS payee, count(*) AS n
FROM people p JOIN person_holds g ON g.src = p.id JOIN paid t ON t.src = g.dst
JOIN person_holds h ON h.dst = t.dst JOIN people q ON q.id = h.src WHERE t.amount > $large GROUP BY ALL
