SELECT p.id, p.name, count(*) AS followers FROM follows f JOIN person p ON p.id = f.dst
GROUP BY p.id, p.name ORDER BY followers DESC, id LIMIT 3
