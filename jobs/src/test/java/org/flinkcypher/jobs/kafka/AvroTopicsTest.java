package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.flinkcypher.jobs.cli.Invocation;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Avro on a real broker. */
class AvroTopicsTest extends KafkaScene {
    private static final String ID = "{'name':'id','type':'long'}";
    private static final String MONEY =
            "{'name':'balance','type':{'type':'bytes','logicalType':'decimal','precision':9,'scale':2}}";
    private static final String IDS = "MATCH (a:Account) RETURN a.id";
    private static final int KEY = 1;
    private static final int ROW = 2;

    private MockRegistry registry;

    @BeforeEach
    void startRegistry() throws IOException {
        registry = new MockRegistry();
        registry.register(KEY, record("Key", ID));
        registry.register(ROW, record("Account", ID, MONEY));
    }

    @AfterEach
    void stopRegistry() {
        registry.close();
    }

    private static String record(String name, String... fields) {
        return "{'type':'record','name':'" + name + "','fields':[" + String.join(",", fields) + "]}";
    }

    private static String field(String name, String type) {
        return "{'name':'" + name + "','type':" + type + "}";
    }

    private void defineAccounts(String setting) throws Exception {
        define(documented("avro.yaml").replace("http://localhost:8081", setting), 1);
    }

    private void sendAccount(byte[] key, byte[] value) throws Exception {
        broker.sendBytes(topic("accounts"), 0, null, key, value);
    }

    private Invocation shell(String query, Object... options) {
        return Invocation.withInput(
                query,
                Stream.concat(Stream.of("shell", "--graph", graph(), "--format", "csv"), Stream.of(options))
                        .toArray());
    }

    @Test
    void rowsOfAnEvolvingSchemaReplaceAndWaitForARegistryThatIsAway() throws Exception {
        defineAccounts(registry.setting(""));
        registry.register(
                3, record("Account", field("id", "'int'"), field("opened", "{'type':'int','logicalType':'date'}")));
        registry.register(4, "'long'");
        for (int id = 1; id <= 4; id++) {
            sendAccount(null, registry.record(ROW, "{'id':" + id + ",'balance':'e'}"));
        }
        try (Watch watch = watch(
                "MATCH (a:Account) RETURN a.id, toString(a.balance * 3), a.opened.year",
                "--every",
                "100ms",
                "--dead-letters",
                folder.resolve("bad").toString())) {
            watch.awaitRows("1 3.03 null", "2 3.03 null", "3 3.03 null", "4 3.03 null");

            registry.failFor(id -> true);
            sendAccount(null, registry.record(3, "{'id':1,'opened':365}"));
            sendAccount(registry.record(KEY, "{'id':2}"), null);
            sendAccount(registry.record(4, "3"), null);
            sendAccount(Broker.bytes("4"), null);
            watch.await().until(() -> registry.refused() > 1);
            registry.failFor(id -> false);
            watch.awaitRows("1 null 1971");
        }
        assertThat(Invocation.of("schema", "--graph", graph()).lines()).contains("  (:Account) 1", "    opened: date");
    }

    @Test
    void aBadRecordIsADeadLetterButAFailingRegistryIsNot() throws Exception {
        defineAccounts(registry.setting(", timeout: 100ms"));
        create("bad", 1, Map.of());
        registry.serve("/schemas/ids/5", "message Account {}", ",'schemaType':'PROTOBUF'");
        sendAccount(null, registry.record(ROW, "{'id':1,'balance':'e'}"));
        sendAccount(null, Broker.bytes("{\"id\":2}"));
        sendAccount(null, new byte[] {0, 0, 0, 0, 9, 2});
        sendAccount(null, new byte[] {0, 0, 0, 0, 5, 2});
        sendAccount(null, new byte[] {0, 0, 0, 0, ROW, -1});

        registry.failFor(id -> id == ROW);
        assertThat(run("query", IDS, "--dead-letters", address("bad")).failure(1))
                .contains("Schema registry at " + registry.url() + ": It answers with the status 503");
        registry.failFor(id -> false);
        assertThat(shell(IDS).failure(1)).contains("offset 1: The record is not Avro");

        assertThat(shell(IDS, "--dead-letters", address("bad")).lines()).containsExactly("a.id", "1");
        assertThat(committedValues("bad"))
                .satisfiesExactly(
                        report -> assertThat(report).contains("offset 1", "is not Avro"),
                        report -> assertThat(report).contains("offset 2", "has no schema with the record's id, 9"),
                        report -> assertThat(report).contains("offset 3", "not Avro but 'PROTOBUF'"),
                        report -> assertThat(report)
                                .contains("offset 4", "does not fit its Avro schema", "\"valueBase64\":\"AAAAAAL/\""));
    }

    @Test
    void aSchemaMayReferToOthersAndCredentialsAreNeverShown() throws Exception {
        String inAddress = registry.url()
                .replace("//", "//" + MockRegistry.USER + ":" + MockRegistry.PASSWORD.replace("/", "%2F") + "@");
        String owner = record("Owner", field("name", "'string'"));
        registry.register(3, record("Account", ID, field("owner", owner)));
        registry.serve(
                "/schemas/ids/3",
                record("Account", ID, field("owner", "'Owner'")),
                ",'references':[{'name':'Owner','subject':'an owner','version':7}]");
        registry.serve("/subjects/an owner/versions/7", owner, "");
        defineAccounts(inAddress + "/");
        sendAccount(null, registry.record(3, "{'id':1,'owner':{'name':'Ada'}}"));
        String names = "MATCH (a) RETURN a.owner.name AS name";
        assertThat(shell(names).lines()).containsExactly("name", "Ada");
        defineAccounts("{url: '" + registry.url() + "', token: '" + MockRegistry.PASSWORD + "'}");
        assertThat(shell(names).lines()).containsExactly("name", "Ada");

        defineAccounts(inAddress.replace(MockRegistry.USER, "other"));
        assertThat(run("watch", names, "--debug").err())
                .contains("at " + registry.url() + ": It does not accept the credentials")
                .doesNotContain("se+cr", "Basic");
        defineAccounts(inAddress + "/elsewhere");
        assertThat(shell(names).failure(1)).contains("status 404 and no schema").doesNotContain("se+cr");
        defineAccounts(registry.setting(", timeout: 1ms"));
        registry.close();
        assertThat(run("query", names).failure(1))
                .contains("It does not answer")
                .doesNotContain("se+cr");
    }

    @Test
    void aTransactionOfDebeziumShowsWholeOrNotAtAll() throws Exception {
        String transactions = create("transactions", 1, Map.of());
        define(
                documented("avro.yaml")
                        .replace("format: avro", "format: debezium\n      transactions: " + transactions)
                        .replace("http://localhost:8081", registry.setting("")),
                1);
        String image = record("Value", ID, MONEY, field("note", "'string'"));
        registry.register(
                3,
                record(
                        "Envelope",
                        field("before", "['null'," + image + "]"),
                        field("after", "['null','Value']"),
                        field("op", "'string'"),
                        field(
                                "source",
                                record(
                                        "Source",
                                        field("name", "'string'"),
                                        field("table", "'string'"),
                                        field("ts_ms", "'long'"),
                                        field("lsn", "['null','long']"))),
                        field(
                                "transaction",
                                record("Block", field("id", "'string'"), field("total_order", "'long'")))));
        registry.register(
                4,
                record(
                        "Transaction",
                        field("status", "'string'"),
                        field("id", "'string'"),
                        field("ts_ms", "'long'"),
                        field(
                                "data_collections",
                                "{'type':'array','items':"
                                        + record(
                                                "Count",
                                                field("data_collection", "'string'"),
                                                field("event_count", "'long'"))
                                        + "}")));

        change(1, 1, "c", 1, "{'Value':{'id':1,'balance':'d','note':'long'}}");
        change(1, 2, "c", 2, "{'Value':{'id':2,'balance':'d','note':'other'}}");
        end(1, 2);
        change(2, 1, "u", 1, "{'Value':{'id':1,'balance':'e','note':'__debezium_unavailable_value'}}");
        change(2, 2, "d", 2, "null");
        sendAccount(registry.record(KEY, "{'id':2}"), null);
        end(2, 2);
        change(3, 1, "c", 3, "{'Value':{'id':3,'balance':'d','note':'half'}}");
        end(3, 2);

        String accounts = "MATCH (a:Account) RETURN a.id, toString(a.balance), a.note";
        try (Watch watch = watch(accounts)) {
            watch.awaitRows("1 1.01 long");
            change(3, 2, "c", 4, "{'Value':{'id':4,'balance':'d','note':'whole'}}");
            watch.awaitRows("1 1.01 long", "3 1.00 half", "4 1.00 whole");
            assertThat(watch.changes().rowsAsOf(1000)).containsExactly("1 1.00 long", "2 1.00 other");
            assertThat(watch.changes().rowsAsOf(2000)).containsExactly("1 1.01 long");
            assertThat(watch.changes().rowsAsOf(3000)).hasSize(3);
        }
    }

    private void change(int transaction, int number, String op, int id, String after) throws Exception {
        String event = """
                {'before':null,'after':%s,'op':'%s','transaction':{'id':'%d','total_order':%d},
                 'source':{'name':'bank','table':'accounts','ts_ms':%3$d000,'lsn':{'long':%3$d%4$d}}}""".formatted(after, op, transaction, number);
        sendAccount(registry.record(KEY, "{'id':" + id + "}"), registry.record(3, event));
    }

    private void end(int transaction, int changes) throws Exception {
        String end =
                "{'status':'END','id':'%d','ts_ms':%1$d000,'data_collections':[{'data_collection':'accounts','event_count':%2$d}]}"
                        .formatted(transaction, changes);
        broker.sendBytes(topic("transactions"), 0, null, null, registry.record(4, end));
    }
}
