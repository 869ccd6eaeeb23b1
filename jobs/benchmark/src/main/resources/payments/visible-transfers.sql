-- The transfers whose ends both exist, with the properties of those.
CREATE OR REPLACE TABLE paid AS
SELECT t.src, t.dst, t.amount, t."at" AS paid_at,
  a.kind AS src_kind, a.risk AS src_risk, a.flagged AS src_flagged,
  b.kind AS dst_kind, b.risk AS dst_risk, b.flagged AS dst_flagged
FROM transfers t JOIN accounts a ON a.id = t.src JOIN accounts b ON b.id = t.dst
