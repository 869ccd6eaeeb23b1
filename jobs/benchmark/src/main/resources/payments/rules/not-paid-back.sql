SELECT t.src_kind AS kind, count(*) AS n FROM paid t ANTI JOIN paid r ON r.src = t.dst AND r.dst = t.src
WHERE t.amount > $large GROUP BY ALL
