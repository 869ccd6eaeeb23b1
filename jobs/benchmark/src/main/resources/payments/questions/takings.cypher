MATCH ()-[t:TRANSFER]->(shop:Account) WHERE shop.kind = 'merchant'
RETURN shop.id AS shop, sum(t.amount) AS takings
