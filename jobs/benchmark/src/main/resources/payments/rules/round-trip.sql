SELECT s.src AS account, count(*) AS n FROM paid s JOIN paid t ON t.src = s.dst AND t.dst = s.src
WHERE s.src_risk = $risk AND t.amount >= s.amount GROUP BY ALL
