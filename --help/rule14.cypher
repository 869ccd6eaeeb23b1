MATCH (a:Account {flagged: true})-[:TRANSFER]->(b:Account {kind: 'personal'})-[t:TRANSFER]->(c:Account) WHERE c.risk = 94 RETURN c.id AS account, sum(t.amount) AS total
