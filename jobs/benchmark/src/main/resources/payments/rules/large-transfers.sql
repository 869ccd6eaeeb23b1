SELECT dst_kind AS kind, count(*) AS n FROM paid WHERE amount > $large AND src_risk > $risk GROUP BY ALL
