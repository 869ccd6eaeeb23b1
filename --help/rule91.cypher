MATCH (c:Company)-[:HOLDS]->(:Account)-[t:TRANSFER]->(b:Account)-[:USES]->(d:Device) WHERE b.risk = 91 RETURN c.country AS country, d.os AS os, max(t.amount) AS most
