MATCH ()-[i:TRANSFER]->(relay:Account)-[o:TRANSFER]->()
WHERE i.at < o.at < i.at + 600000 AND o.amount >= 100
RETURN relay.kind AS kind, count(*) AS n
