MATCH (a:Account)-[s:TRANSFER]->(b:Account {kind: 'personal'})-[t:TRANSFER]->(c:Account) WHERE s.amount > 2900 AND s.at < t.at RETURN c.kind AS kind, count(*) AS n
