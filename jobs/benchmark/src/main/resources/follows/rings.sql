SELECT f.src AS a, g.src AS b, h.src AS c FROM follows f
JOIN follows g ON g.src = f.dst
JOIN follows h ON h.src = g.dst AND h.dst = f.src
WHERE f.src < f.dst AND h.dst < h.src
