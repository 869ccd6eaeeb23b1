WITH members AS (SELECT m.src, count(*) AS n FROM has_member m JOIN person_located_in l ON l.src = m.dst GROUP BY 1)
SELECT sum(n) AS n
FROM members m JOIN container_of c ON c.src = m.src JOIN reply_of_post r ON r.dst = c.dst
  JOIN comment_tag t ON t.src = r.src JOIN has_type y ON y.src = t.dst
