WITH friends AS (SELECT src, dst FROM knows UNION ALL SELECT dst, src FROM knows),
candidates AS (
  SELECT DISTINCT b.personId, b.month, c.id, c.firstName, c.lastName, c.gender
  FROM bindings b
  JOIN friends one ON one.src = b.personId
  JOIN friends two ON two.src = one.dst
  JOIN person c ON c.id = two.dst
  WHERE c.id <> b.personId
    AND NOT EXISTS (SELECT 1 FROM friends k WHERE k.src = b.personId AND k.dst = c.id)
    AND (day(epoch_ms(c.birthday)) >= 21 AND month(epoch_ms(c.birthday)) = b.month
      OR day(epoch_ms(c.birthday)) <= 21 AND month(epoch_ms(c.birthday)) = b.month % 12 + 1)),
written AS (SELECT dst AS id, count(*) AS n FROM post_creator GROUP BY dst),
tagged AS (
  SELECT w.dst AS id, w.src AS post, t.dst AS tag FROM post_creator w JOIN post_tag t ON t.src = w.src),
shared AS (
  SELECT c.personId, c.id, count(DISTINCT t.post) AS n
  FROM candidates c
  JOIN has_interest i ON i.src = c.personId
  JOIN tagged t ON t.id = c.id AND t.tag = i.dst
  GROUP BY c.personId, c.id)
SELECT c.personId, c.month, c.id, c.firstName AS "first", c.lastName AS "last",
       2 * coalesce(s.n, 0) - coalesce(w.n, 0) AS score, c.gender, home.name AS city
FROM candidates c
JOIN person_located_in l ON l.src = c.id
JOIN place home ON home.id = l.dst
LEFT JOIN written w ON w.id = c.id
LEFT JOIN shared s ON s.personId = c.personId AND s.id = c.id
QUALIFY row_number() OVER (PARTITION BY c.personId ORDER BY score DESC, c.id) <= 10
