SELECT count(*) AS n FROM (
  SELECT DISTINCT f.src, f.dst FROM follows f
  JOIN has_interest x ON x.src = f.src
  JOIN has_interest y ON y.src = f.dst AND y.dst = x.dst) pairs
