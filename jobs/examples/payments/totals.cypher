// What each account has paid out, including those that have paid nothing.
MATCH (a:Account)
OPTIONAL MATCH (a)-[p:PAID]->()
RETURN a.name AS account, count(p) AS payments, sum(p.amount) AS total
ORDER BY total DESC, account
LIMIT 10
