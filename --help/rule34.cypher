MATCH (a:Account)-[:USES]->(:Device)<-[:USES]-(b:Account)-[t:TRANSFER]->(:Account) WHERE a.risk = 94 AND t.amount > 500 RETURN b.kind AS kind, count(*) AS n
