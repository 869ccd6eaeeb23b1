SELECT count(*) AS n FROM follows f
WHERE NOT EXISTS (SELECT 1 FROM follows g WHERE g.src = f.dst AND g.dst = f.src)
