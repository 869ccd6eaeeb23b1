MATCH (a:Account) WHERE a.risk = 94 OPTIONAL MATCH (a)-[:TRANSFER]->(b:Account {flagged: true}) RETURN a.kind AS kind, count(*) AS n, count(b) AS flagged
