package org.flinkcypher.jobs.kafka;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A seeded stream of changes to accounts and payments, and the answer to {@link #QUERY} worked out without the engine. */
final class Payments {
    static final int PARTITIONS = 3;
    static final String DEFINITION = """
            nodes:
              - label: Account
                key: id
                source:
                  topic: accounts
                  eventTimeOnly: true
                  servers: &servers ${KAFKA_SERVERS}
                  properties: &login
                    request.timeout.ms: 120000
                    security.protocol: SASL_PLAINTEXT
                    sasl.mechanism: PLAIN
                    sasl.jaas.config: >-
                      org.apache.kafka.common.security.plain.PlainLoginModule required
                      username="graph" password="${KAFKA_PASSWORD}";
            relationships:
              - type: PAID
                key: id
                from: {label: Account, column: payer}
                to: {label: Account, column: payee}
                retain: 4s
                source: {topic: payments, eventTimeOnly: true, servers: *servers, properties: *login}
            """;
    static final String QUERY = """
            MATCH (a:Account)-[p:PAID]->(b:Account) WHERE a.flagged
            RETURN b.id AS payee, count(*) AS payments, sum(p.amount) AS total""";

    private static final long RETAIN = 4000;
    private static final long STEP = 250;
    private static final int ACCOUNTS = 30;

    private final Random random = new Random(4);
    private final List<Event> history = new ArrayList<>();
    private final KafkaProducer<String, String> producer;
    private final String accounts;
    private final String payments;
    private long time;

    private sealed interface Event permits Account, Payment {
        long time();
    }

    private record Account(long time, int id, boolean deleted, boolean flagged) implements Event {}

    private record Payment(long time, int id, boolean deleted, int payer, int payee, int amount) implements Event {}

    Payments(KafkaProducer<String, String> producer, String accounts, String payments) {
        this.producer = producer;
        this.accounts = accounts;
        this.payments = payments;
    }

    long time() {
        return time;
    }

    /** Writes the changes of a number of quarter seconds, some of them twice, to every partition. */
    void advance(int steps) {
        for (int step = 0; step < steps; step++) {
            time += STEP;
            for (int partition = 0; partition < PARTITIONS; partition++) {
                Account account =
                        new Account(time, keyIn(partition, ACCOUNTS), random.nextInt(8) == 0, random.nextInt(3) > 0);
                write(accounts, account, account.id(), account.deleted() ? null : "'flagged':" + account.flagged());
                for (int i = 0; i < 20; i++) {
                    Payment paid = new Payment(
                            time,
                            keyIn(partition, 900),
                            random.nextInt(6) == 0,
                            random.nextInt(ACCOUNTS),
                            random.nextInt(ACCOUNTS),
                            random.nextInt(100));
                    String fields =
                            "'payer':%d,'payee':%d,'amount':%d".formatted(paid.payer(), paid.payee(), paid.amount());
                    write(payments, paid, paid.id(), paid.deleted() ? null : fields);
                }
            }
        }
        producer.flush();
    }

    /** Sorted, in the form of {@link Changelog}. */
    List<String> answerAsOf(long snapshot) {
        Map<Integer, Account> accountsThen = new HashMap<>();
        Map<Integer, Payment> paymentsThen = new HashMap<>();
        for (Event event : history) {
            if (event.time() <= snapshot && event instanceof Account account) {
                accountsThen.put(account.id(), account);
            } else if (event.time() <= snapshot && event instanceof Payment payment) {
                paymentsThen.put(payment.id(), payment);
            }
        }
        accountsThen.values().removeIf(Account::deleted);
        Map<Integer, LongSummaryStatistics> byPayee = paymentsThen.values().stream()
                .filter(paid -> !paid.deleted() && snapshot < paid.time() + RETAIN)
                .filter(paid -> accountsThen.containsKey(paid.payer()) && accountsThen.containsKey(paid.payee()))
                .filter(paid -> accountsThen.get(paid.payer()).flagged())
                .collect(Collectors.groupingBy(Payment::payee, Collectors.summarizingLong(Payment::amount)));
        return byPayee.entrySet().stream()
                .map(row -> row.getKey() + " " + row.getValue().getCount() + " "
                        + row.getValue().getSum())
                .sorted()
                .toList();
    }

    private int keyIn(int partition, int keys) {
        return random.nextInt(keys / PARTITIONS) * PARTITIONS + partition;
    }

    private void write(String topic, Event event, int id, String fields) {
        history.add(event);
        String value = fields == null ? null : Broker.json("{'id':" + id + "," + fields + "}");
        for (int copies = random.nextInt(10) == 0 ? 2 : 1; copies > 0; copies--) {
            var unused = producer.send(new ProducerRecord<>(topic, id % PARTITIONS, time, Integer.toString(id), value));
        }
    }
}
