MATCH (payer:Account)-[p:PAID]->(payee)
WITH payer, count(p) AS payments, count(DISTINCT payee) AS payees
WHERE payments >= 4
RETURN payer, payments, payees
ORDER BY payments DESC
