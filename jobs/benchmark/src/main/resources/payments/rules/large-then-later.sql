SELECT t.dst_kind AS kind, count(*) AS n FROM paid s JOIN paid t ON t.src = s.dst
WHERE s.dst_kind = 'personal' AND s.amount > $large AND s.paid_at < t.paid_at GROUP BY ALL
