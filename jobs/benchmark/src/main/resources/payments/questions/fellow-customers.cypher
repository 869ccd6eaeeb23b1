MATCH (risky:Account)-[:TRANSFER]->(shop:Account {kind: 'merchant'})<-[:TRANSFER]-(other:Account)
WHERE risky.flagged AND other.risk >= 85
RETURN shop.id AS shop, count(DISTINCT other) AS n
