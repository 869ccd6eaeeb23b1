package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.nio.file.Files;
import java.util.List;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.flinkcypher.jobs.cli.Invocation;
import org.flinkcypher.jobs.kafka.Changelog.Line;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Order and transactions of change events, on a real broker. Records are stamped long ago, unless a wait is the point. */
class DatabaseTopicsTest extends KafkaScene {
    private static final String ROWS = "MATCH (a:A) RETURN a.id, a.v";
    private static final String PAID = "MATCH (o:Order) RETURN o.id, EXISTS { (o)<-[:PAYS]-() }";

    private final String database = "db" + UUID.randomUUID();

    private void defineRows(int partitions, String tableSettings) throws Exception {
        define(
                "nodes: [{label: A, key: id, source: {topic: a, servers: localhost:9092, format: debezium}"
                        + tableSettings + "}]",
                partitions);
    }

    private void postgres(int partition, String op, String row, long time, long lsn) throws Exception {
        String event = "{'op':'%s','%s':%s,'source':{'name':'%s','ts_ms':%d,'txId':%5$d,'lsn':%d}}"
                .formatted(op, op.equals("d") ? "before" : "after", row, database, time, lsn);
        send("a", partition, time, null, event);
    }

    /** With the names that Debezium gives its topics, so that nothing has to be said of the transaction topic. */
    private void defineShop() throws Exception {
        List<NewTopic> topics = Stream.of("public.orders", "public.payments", "transaction")
                .map(name -> new NewTopic(database + "." + name, 1, (short) 1))
                .toList();
        broker.admin().createTopics(topics).all().get();
        Files.writeString(graph(), """
                nodes: [{label: Order, key: id, source: {topic: %1$s.public.orders, servers: '%2$s', format: debezium}}]
                relationships:
                  - type: PAYS
                    key: id
                    source: {topic: %1$s.public.payments, servers: '%2$s', format: debezium}
                    from: {label: Payer, column: payer}
                    to: {label: Order, column: id}
                """.formatted(database, broker.servers()));
    }

    private void change(String table, int transaction) throws Exception {
        int lsn = transaction * 10 + table.length();
        String event = """
                {'op':'c','after':{'id':%1$d,'payer':5},'transaction':{'id':'%1$d:%2$d','total_order':1,'data_collection_order':1},
                 'source':{'name':'%3$s','schema':'public','table':'%4$s','ts_ms':%1$d000,'sequence':'[%1$d,%2$d]'}}""".formatted(transaction, lsn, database, table);
        broker.send(database + ".public." + table, 0, 1000L * transaction, null, event);
    }

    private void end(int transaction) throws Exception {
        String end = """
                {'status':'END','id':'%1$d:%1$d9','ts_ms':%1$d000,'data_collections':[{'data_collection':'public.orders','event_count':1},
                 {'data_collection':'public.payments','event_count':1},{'data_collection':'public.unread','event_count':7}]}""".formatted(transaction);
        broker.send(database + ".transaction", 0, null, null, end);
    }

    @Test
    void withMetadataNoVerbShowsHalfATransactionAcrossAStallAndAResume() throws Exception {
        defineShop();
        change("orders", 1);
        change("payments", 1);
        end(1);
        change("orders", 2);
        end(2);
        assertThat(query(PAID)).containsExactly("1 true");
        assertThat(Invocation.withInput(PAID + ";", "shell", "--graph", graph(), "--format", "csv")
                        .lines())
                .endsWith("1,true")
                .hasSize(2);
        try (Watch watch = watch(PAID)) {
            watch.awaitRows("1 true");
            watch.stop();
            assertThat(watch.changes().lines()).containsExactly(new Line(1000, 1, "1 true"));
        }
        // The connector has restarted, and sends some records again.
        change("payments", 1);
        end(1);
        change("orders", 2);
        change("payments", 2);
        end(2);
        try (Watch watch = watch(PAID, "--resume", folder.resolve("state").toString())) {
            watch.awaitRows("2 true");
            watch.stop();
            assertThat(watch.changes().lines()).containsExactly(new Line(2000, 1, "2 true"));
            assertThat(watch.errors()).doesNotContain("late");
        }
        assertThat(query(PAID, "--as-of", "1999")).containsExactly("1 true");
    }

    @Test
    void aStalledTransactionHoldsBackNoneBeforeItAndIsNamedWhereItIsLeftOut() throws Exception {
        defineShop();
        change("orders", 1);
        change("payments", 1);
        end(1);
        change("orders", 3);
        change("payments", 3);
        try (Watch watch = watch(PAID)) {
            watch.awaitRows("1 true");
        }
        assertThat(run("query", PAID).err()).contains("left out", "The transaction 3 lacks its end");
        assertThat(run("query", PAID, "--as-of", "2000").err()).doesNotContain("left out");
        assertThat(Invocation.withInput(PAID + ";", "shell", "--graph", graph()).err())
                .contains("The transaction 3 lacks its end");

        startFromSnapshotAsOf(5000);
        end(3);
        assertThat(query(PAID))
                .as("the start had seen all of 3 but its end")
                .containsExactlyInAnyOrder("1 true", "3 true");
    }

    @Test
    void anUnfinishedInitialReadIsLeftOutWithAWarning() throws Exception {
        defineRows(1, "");
        send(
                "a",
                "{'op':'r','after':{'id':1},'source':{'table':'a','ts_ms':1000,'snapshot':'first_in_data_collection'}}");
        Invocation query = run("query", ROWS);
        assertThat(query.lines()).isEmpty();
        assertThat(query.err()).contains("left out", "initial read");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", retain: 10s"})
    void aStartHoldsARowWhoseOwnTimeLiesAfterIt(String retain) throws Exception {
        defineRows(1, ", time: made" + retain);
        postgres(0, "c", "{'id':1,'v':'kept','made':20000}", 1000, 1);
        postgres(0, "c", "{'id':2,'v':'deleted','made':20000}", 2000, 2);
        startFromSnapshotAsOf(5000);
        postgres(0, "d", "{'id':2}", 7000, 3);
        assertThat(query(ROWS, "--as-of", "6000")).containsExactlyInAnyOrder("1 kept", "2 deleted");
        assertThat(query(ROWS, "--as-of", "29999")).containsExactly("1 kept");
        Files.writeString(folder.resolve("b.csv"), "id\n1\n");
        Files.writeString(graph(), "start: start\nnodes: [{label: B, key: id, source: b.csv}]");
        assertThat(query(ROWS, "--as-of", "29999")).hasSize(2);
        assertThat(query(ROWS, "--as-of", "30000")).hasSize(retain.isEmpty() ? 2 : 0);
    }

    private void defineTwoTables(String settingsOfFirst) throws Exception {
        define("""
                nodes:
                  - {label: A, key: id, source: {topic: a, servers: localhost:9092, format: debezium}%s}
                  - {label: B, key: id, source: {topic: b, servers: localhost:9092, format: debezium}}""".formatted(settingsOfFirst), 1);
    }

    private void insert(String topic, String of, int id, long time, int transaction, int position) throws Exception {
        String event =
                "{'op':'c','after':{'id':%d},'source':{'name':'%s','ts_ms':%d,'gtid':'0-1-%d','file':'b.1','pos':%d}}";
        send(topic, 0, time, null, event.formatted(id, of + database, time, transaction, position));
    }

    @Test
    void twoDatabasesKeepTheirOwnTransactionsAndTimes() throws Exception {
        defineTwoTables("");
        insert("a", "one", 1, 1000, 7, 1);
        insert("a", "one", 2, 6000, 7, 2);
        insert("b", "two", 1, 2000, 6, 1);
        insert("b", "two", 2, 3000, 7, 2);
        String counts = "RETURN COUNT { (:A) }, COUNT { (:B) }";
        assertThat(query(counts, "--as-of", "2000")).containsExactly("0 1");
        try (Watch watch = watch(counts)) {
            watch.awaitRows("2 2");
            assertThat(LongStream.of(1000, 2000, 3000).mapToObj(watch.changes()::rowsAsOf))
                    .containsExactly(List.of("0 0"), List.of("0 1"), List.of("0 2"));
        }
    }

    @Test
    void asOfAgreesWithWatchWhereAnotherTableDatesTheTransaction() throws Exception {
        defineTwoTables(", retain: 1h");
        insert("a", "one", 1, 1000, 7, 1);
        insert("b", "one", 1, 4000, 7, 2);
        String ids = "MATCH (a:A) RETURN a.id";
        try (Watch watch = watch(ids)) {
            watch.awaitRows("1");
            assertThat(watch.changes().lines()).containsExactly(new Line(4000, 1, "1"));
        }
        assertThat(query(ids, "--as-of", "3000")).isEmpty();
    }

    @Test
    void aBadFirstRecordDatesNoTransaction() throws Exception {
        defineTwoTables("");
        send("a", "no event");
        for (int id = 1; id <= 2; id++) {
            insert("a", "one", id, 1000L * id, id, 10 * id);
            insert("b", "one", id, 1000L * id, id, 10 * id + 1);
        }
        String letters = folder.resolve("letters").toString();
        assertThat(query("RETURN COUNT { (:A) }, COUNT { (:B) }", "--as-of", "1000", "--dead-letters", letters))
                .containsExactly("1 1");
    }

    @Test
    void aTruncateAndItsReloadInOneTransactionLieInSeveralPartitions() throws Exception {
        defineRows(3, "");
        postgres(0, "c", "{'id':9,'v':'old'}", 1000, 100);
        postgres(1, "t", "null", 5000, 200);
        for (int id = 0; id < 3; id++) {
            postgres(id, "c", "{'id':" + id + ",'v':'new'}", 5000, 201 + id);
        }
        assertThat(query(ROWS, "-p", "2")).containsExactlyInAnyOrder("0 new", "1 new", "2 new");
        assertThat(query(ROWS, "--as-of", "4999")).containsExactly("9 old");
    }

    @Test
    void aTimeColumnOnlyStartsTheWindow() throws Exception {
        defineRows(1, ", time: made, retain: 10s");
        postgres(0, "c", "{'id':1,'v':'first','made':3000}", 5000, 1);
        postgres(0, "d", "{'id':1}", 6000, 2);
        postgres(0, "c", "{'id':1,'v':'again','made':3000}", 7000, 3);
        postgres(0, "u", "{'id':1,'v':'earlier','made':1000}", 8000, 4);
        postgres(0, "c", "{'id':2,'v':'last','made':20000}", 12_000, 5);
        try (Watch watch = watch(ROWS)) {
            watch.awaitRows("2 last");
            assertThat(LongStream.of(4000, 5000, 6000, 7000, 10_000, 11_000).mapToObj(watch.changes()::rowsAsOf))
                    .containsExactly(
                            List.of(),
                            List.of("1 first"),
                            List.of(),
                            List.of("1 again"),
                            List.of("1 earlier"),
                            List.of());
        }
        assertThat(query(ROWS, "--as-of", "10000")).containsExactly("1 earlier");
    }

    @Test
    void theBinlogDecidesWhereTimesFall() throws Exception {
        defineRows(1, "");
        long position = 100;
        for (String change : List.of("open 1000", "frozen 5000", "closed 3000")) {
            String event =
                    "{'op':'u','after':{'id':1,'v':'%s'},'source':{'ts_ms':%s,'file':'bin.000002','pos':%d,'row':0}}";
            List<String> words = Splitter.on(' ').splitToList(change);
            send("a", 0, 1000L, null, event.formatted(words.get(0), words.get(1), position++));
        }
        assertThat(query(ROWS)).containsExactly("1 closed");
        assertThat(query(ROWS, "--as-of", "4000")).containsExactly("1 open");
    }

    @Test
    void neo4jCommitsOfOneMillisecondKeepTheirOrderOverPartitions() throws Exception {
        define("elements: {topic: a, servers: localhost:9092, format: neo4j}", 3);
        for (int transaction = 1; transaction <= 3; transaction++) {
            send("a", 3 - transaction, 1000L, null, """
                    {'txId':%1$d,'seq':0,'metadata':{'captureMode':'FULL','txCommitTime':'1970-01-01T00:00:01Z'},
                     'event':{'elementId':'4:db:0','eventType':'n','operation':'u','state':{'after':{'labels':['A'],'properties':{'v':%1$d}}}}}""".formatted(transaction));
        }
        assertThat(query("MATCH (a:A) RETURN a.v")).containsExactly("3");
    }

    @Test
    void flattenedRecordsAreReadUnderEitherFormat() throws Exception {
        defineRows(1, "");
        send("a", 0, 1000L, null, "{'id':1,'v':'gone','__deleted':'false'}");
        send("a", 0, 1000L, null, "{'id':2,'v':'long','__deleted':'false'}");
        send("a", 0, 2000L, null, "{'id':1,'v':'gone','__deleted':'true'}");
        send("a", 0, 2000L, "{'id':1}", null);
        send("a", 0, 3000L, null, "{'id':2,'v':'__debezium_unavailable_value','w':1,'__deleted':'false'}");
        send("a", 0, 3000L, null, "{'id':3}");
        send("a", 0, 4000L, "{'id':3}", null);
        for (String format : List.of("debezium", "json")) {
            define(
                    "nodes: [{label: A, key: id, source: {topic: a, servers: localhost:9092, format: " + format + "}}]",
                    1);
            assertThat(query("MATCH (a:A) RETURN properties(a)")).containsExactly("{id:2,v:long,w:1}");
        }
    }

    @Test
    void aCommitTimeFarInTheFutureHoldsUpNoLaterCommit() throws Exception {
        defineRows(1, "");
        send(
                "a",
                0,
                1000L,
                null,
                "{'op':'c','after':{'id':1,'v':'a'},'source':{'ts_ms':99999999999999,'txId':1,'lsn':1}}");
        send("a", 0, 2000L, null, "{'op':'c','after':{'id':2,'v':'b'},'source':{'ts_ms':2000,'txId':2,'lsn':2}}");
        assertThat(query(ROWS)).containsExactlyInAnyOrder("1 a", "2 b");
    }
}
