WITH k AS (SELECT src, dst FROM knows UNION ALL SELECT dst, src FROM knows)
SELECT count(*) AS n
FROM reply_of_post r JOIN comment_creator c ON c.src = r.src JOIN post_creator p ON p.src = r.dst
  JOIN k ON k.src = c.dst AND k.dst = p.dst
