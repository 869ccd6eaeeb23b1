SELECT count(g.dst) AS n FROM follows f LEFT JOIN follows g ON g.src = f.dst
