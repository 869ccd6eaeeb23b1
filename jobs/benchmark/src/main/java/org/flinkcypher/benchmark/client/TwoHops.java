package org.flinkcypher.benchmark.client;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.flinkcypher.benchmark.data.Answer;
import org.neo4j.driver.Driver;
import org.neo4j.driver.GraphDatabase;
import org.neo4j.driver.Session;

/** Asks a server on this machine, through Neo4j's driver, what is two transfers away from an account. */
public final class TwoHops implements AutoCloseable {
    private static final String QUERY = "MATCH (:Account {id: $id})-[:TRANSFER]->()-[t:TRANSFER]->(c)"
            + " RETURN count(DISTINCT c) AS reached, sum(t.amount) AS total";

    private final Driver driver;
    private final Session session;
    private final List<String> accounts;

    public TwoHops(int port, List<String> accounts) {
        driver = GraphDatabase.driver("bolt://127.0.0.1:" + port);
        session = driver.session();
        this.accounts = accounts;
    }

    /** A row for each account. */
    public Answer answer() {
        Answer answer = new Answer();
        accounts.forEach(account -> answer.add(Answer.JSON.valueToTree(Map.of(account, ask(account))), 1));
        return answer;
    }

    public Load time(Duration length) throws Exception {
        return Load.of(1, length, number -> ask(accounts.get(number % accounts.size())));
    }

    private Map<String, Object> ask(String account) {
        return session.run(QUERY, Map.of("id", account)).single().asMap();
    }

    @Override
    public void close() {
        driver.close();
    }
}
