SELECT count(*) AS n FROM follows f LEFT JOIN has_interest h ON h.src = f.dst
