MATCH (source:Account)-[l:TRANSFER*1..5]->() WHERE source.flagged
WITH l WHERE all(t IN l WHERE t.amount > 150) AND all(i IN range(1, size(l) - 1) WHERE l[i - 1].at < l[i].at)
RETURN size(l) AS hops, count(*) AS n
