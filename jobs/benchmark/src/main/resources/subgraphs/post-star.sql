SELECT count(*) AS n
FROM post_tag t JOIN post_creator c ON c.src = t.src JOIN likes_post l ON l.dst = t.src JOIN reply_of_post r ON r.dst = t.src
