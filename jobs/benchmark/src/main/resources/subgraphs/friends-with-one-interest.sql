SELECT count(*) AS n FROM knows k JOIN has_interest a ON a.src = k.src JOIN has_interest b ON b.src = k.dst AND b.dst = a.dst
