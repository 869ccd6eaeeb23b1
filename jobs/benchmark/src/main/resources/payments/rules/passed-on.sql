SELECT t.dst AS account, sum(t.amount) AS total FROM paid s JOIN paid t ON t.src = s.dst
WHERE s.src_flagged AND s.dst_kind = 'personal' AND t.dst_risk = $risk GROUP BY ALL
