// Three or four large transfers, each later than the last, that lead back to the first sender.
// The graph keeps a transfer for an hour, so a slower ring is never whole.
MATCH ring = (a:Account)-[sent:SENT*3..4]->(a)
WHERE all(t IN sent WHERE t.amount >= 1000)
  AND all(i IN range(0, size(sent) - 2) WHERE sent[i].at < sent[i + 1].at)
RETURN [account IN nodes(ring) | account.id] AS ring, last(sent).amount AS returned
