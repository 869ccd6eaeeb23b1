package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Rows whose checkpoint is complete reach their topic whatever becomes of their transaction. To fail one at exactly that
 * point, the tests change a topic's settings under the running job, so that the broker refuses its records.
 */
class TopicRecoveryTest extends OutputScene {
    private static final String LIMIT = "max.message.bytes";
    private static final String USUAL_LIMIT = "1048588";

    /** Enough for the marker that ends a transaction, and for no row. */
    private static final String TIGHT_LIMIT = "90";

    private void set(String topic, String name, String value) throws Exception {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        AlterConfigOp change = new AlterConfigOp(new ConfigEntry(name, value), AlterConfigOp.OpType.SET);
        broker.admin()
                .incrementalAlterConfigs(Map.of(resource, List.of(change)))
                .all()
                .get();
        ChildJvm.await()
                .until(() -> broker.admin()
                        .describeConfigs(List.of(resource))
                        .all()
                        .get()
                        .get(resource)
                        .get(name)
                        .value()
                        .equals(value));
    }

    private List<String> transactionalIds(String topic) throws Exception {
        return broker.admin().listTransactions().all().get().stream()
                .map(TransactionListing::transactionalId)
                .filter(id -> id.contains("-" + topic + "-"))
                .toList();
    }

    /** Leaves what a job leaves that is killed in the middle of a commit. */
    private void orphanTransaction(String topic) throws Exception {
        var killed = broker.producer(
                Map.of("transactional.id", transactionalIds(topic).get(0), "transaction.timeout.ms", 900_000));
        killed.initTransactions();
        killed.beginTransaction();
        killed.send(new ProducerRecord<>(topic, 0, "key", "never committed")).get();
        killed.close(Duration.ZERO);
    }

    /** Without marks, times and quotes. */
    private List<String> rows(String topic) {
        return broker.committed(topic).stream()
                .map(record -> record.value() == null ? "gone " + record.key() : record.value())
                .filter(value -> !value.contains("complete"))
                .map(value -> value.replaceAll("\"time\":\\d+,|\"(diff|row|owner|price|query)\":|[\"{}]", ""))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --state=rocksdb | 1,ada,5 | 1,noor,7; -1,ada,5; 1,eve,1
            --marks         | 1,ada,5 | 1,noor,7; -1,ada,5; 1,eve,1
            --key=owner     | ada,5   | noor,7; gone ada; eve,1
            --alert=owner   | 1,ada,5 | 1,noor,7; 1,eve,1
            """)
    void rowsOfAnAbortedTransactionAreSentAgain(String option, String first, String later) throws Exception {
        String out = create("out", 2, Map.of());
        try (Watch watch = writing(ITEMS, address("out"), option, "-p", "2")) {
            watch.await().until(() -> rows(out).equals(List.of(first)));
            set(out, LIMIT, TIGHT_LIMIT);
            arrive("2000,insert,2,noor,7", "2000,delete,1,,");
            assertThat(failure(watch, 1)).contains("A row of query has", "Raise the topic's max.message.bytes");
        }
        set(out, LIMIT, USUAL_LIMIT);
        orphanTransaction(out);
        arrive("3000,insert,3,eve,1");

        List<String> expected = List.of((first + "; " + later).split("; "));
        try (Watch watch = writing(ITEMS, address("out"), option, "-p", "3", "--resume", state())) {
            watch.await().until(() -> rows(out).size() >= expected.size());
            watch.stop();
        }
        assertThat(rows(out)).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(transactionalIds(out)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"shared, 4", "{query}, 2"})
    void aJobThatRestartsItselfWritesEachRowOnce(String naming, int rowsInATopic) throws Exception {
        String prefix = create("out", 1, Map.of());
        List<String> topics = Stream.of("a", "b")
                .map(query -> prefix + "." + naming.replace("{query}", query))
                .distinct()
                .toList();
        for (String topic : topics) {
            broker.admin()
                    .createTopics(List.of(new NewTopic(topic, 2, (short) 1)))
                    .all()
                    .get();
            ChildJvm.await()
                    .until(() -> broker.admin().listTopics().names().get().contains(topic));
        }
        List<String> options = new ArrayList<>(List.of("-p", "3", "-D", "restart-strategy.type=fixed-delay"));
        options.addAll(List.of("-D", "restart-strategy.fixed-delay.attempts=100000"));
        options.addAll(List.of("-D", "restart-strategy.fixed-delay.delay=50ms"));
        options.add("-f=" + Files.writeString(folder.resolve("b.cypher"), ITEMS));
        String first = "-f=" + Files.writeString(folder.resolve("a.cypher"), ITEMS);
        String failing = topics.get(0);

        try (Watch watch = writing(first, address("out") + "." + naming, options.toArray(String[]::new))) {
            watch.await().until(() -> rows(failing).size() == rowsInATopic / 2);
            // A compacted topic refuses records without a key.
            set(failing, "cleanup.policy", "compact");
            int before = epoch(failing);
            arrive("2000,insert,2,noor,7");
            watch.await().until(() -> epoch(failing) > before + 6);
            set(failing, "cleanup.policy", "delete");
            watch.await()
                    .until(() -> topics.stream().allMatch(topic -> rows(topic).size() >= rowsInATopic));
            watch.stop();
        }
        for (String topic : topics) {
            assertThat(rows(topic)).hasSize(rowsInATopic).doesNotHaveDuplicates();
            assertThat(transactionalIds(topic)).hasSize(1);
        }
    }

    /** It rises with each new producer and each transaction. */
    private int epoch(String topic) throws Exception {
        String id = transactionalIds(topic).get(0);
        return broker.admin()
                .describeTransactions(List.of(id))
                .description(id)
                .get()
                .producerEpoch();
    }

    @Test
    void jobsShareATopicOfDeadLettersAndLoseNone() throws Exception {
        String dead = create("dead", 1, Map.of());
        String[] options = {"--dead-letters", address("dead"), "--checkpoint-every", "200ms"};
        arrive("2000,insert,2,noor,much");
        String savepoint;
        try (Watch watch = watch(ITEMS, options)) {
            watch.await().until(() -> rows(dead).size() == 1);
            assertThat(query(ITEMS, options[0], options[1])).containsExactly("ada 5");
            arrive("3000,insert,3,eve,more");
            watch.await().until(() -> rows(dead).size() == 3);
            savepoint = stop(watch);
        }
        try (Watch watch = watch(ITEMS, options[0], options[1], options[2], options[3], "--resume", savepoint)) {
            arrive("4000,insert,4,sam,lots");
            watch.await().until(() -> rows(dead).size() == 4);
            set(dead, LIMIT, TIGHT_LIMIT);
            arrive("5000,insert,5,kim,most");
            assertThat(failure(watch, 1)).contains("A row of dead letters");
        }
        set(dead, LIMIT, USUAL_LIMIT);
        try (Watch watch = watch(ITEMS, options[0], options[1], "--resume", state())) {
            watch.await().until(() -> rows(dead).size() >= 5);
        }

        assertThat(rows(dead))
                .map(letter -> letter.replaceFirst(".*'(\\w+)' is not of the type.*", "$1"))
                .containsExactly("much", "much", "more", "lots", "most");
        assertThat(transactionalIds(dead)).hasSize(1);
        assertThat(failure(watch(ITEMS, options[0], options[1], "--resume", savepoint), 2))
                .contains("written twice", "choose another topic");
    }

    @Test
    void aRowTooLargeIsNamedAndNeverEntersACheckpoint() throws Exception {
        String out = create("out", 1, Map.of(LIMIT, "1000"));
        try (Watch watch = writing(ITEMS, address("out"), "-D", "restart-strategy.type=exponential-delay")) {
            watch.await().until(() -> rows(out).size() == 1);
            arrive("2000,insert,2," + "n".repeat(2000) + ",7", "3000,insert,3,eve,1");
            assertThat(failure(watch, 1))
                    .contains("A row of query has 2051 bytes", "\"owner\":\"nnn", "max.message.bytes, now 1000");
        }

        String shorter = "MATCH (i:Item) RETURN left(i.owner, 3) AS owner, i.price AS price";
        try (Watch watch = writing(shorter, address("out"), "--resume", state())) {
            watch.await().untilAsserted(() -> assertThat(rows(out)).containsExactly("1,ada,5", "1,nnn,7", "1,eve,1"));
        }
    }

    @Test
    void aRowMayBeAsLargeAsItsTopicAllows() throws Exception {
        String out = create("out", 1, Map.of(LIMIT, "3000000"));
        arrive("2000,insert,2," + "n".repeat(1_500_000) + ",7");

        assertThat(run("query", ITEMS, "--out", address("out"), "--kafka", "max.request.size=2000")
                        .failure(1))
                .contains("--kafka max.request.size, now 2000");
        assertThat(run("query", ITEMS, "--out", address("out")).lines()).isEmpty();
        assertThat(rows(out)).map(String::length).containsExactlyInAnyOrder(5, 1_500_002);
    }
}
