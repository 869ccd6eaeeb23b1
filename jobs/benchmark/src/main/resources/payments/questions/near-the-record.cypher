MATCH ()-[t:TRANSFER]->(shop:Account {kind: 'merchant'})
WITH shop, max(t.amount) AS record
MATCH ()-[u:TRANSFER]->(shop) WHERE u.amount >= record / 10
RETURN shop.id AS shop, count(*) AS n
