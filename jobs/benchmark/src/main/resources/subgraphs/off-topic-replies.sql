SELECT count(*) AS n
FROM post_tag t JOIN reply_of_post r ON r.dst = t.src JOIN comment_tag o ON o.src = r.src AND o.dst <> t.dst
  ANTI JOIN comment_tag s ON s.src = r.src AND s.dst = t.dst
