SELECT count(*) AS n
FROM transfers x JOIN transfers y ON y.src = x.dst JOIN transfers z ON z.src = y.dst AND z.dst = x.src
WHERE x."at" < y."at" AND y."at" < z."at" AND y."at" < x."at" + 172800000 AND z."at" < x."at" + 172800000
