package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The definitions in the docs, on a real broker. */
class TopicFormatsTest extends KafkaScene {

    @Test
    void rowsReplaceAndTombstonesAndNullForeignKeysRemove() throws Exception {
        define(documented("bank.yaml"), 1);
        String owners = "MATCH (a:Account) OPTIONAL MATCH (a)-[:OWNED_BY]->(p) RETURN a.id, a.balance, p.id";
        try (Watch watch = watch(owners, "--every", "100ms")) {
            send("accounts", "{'id':1,'balance':10,'owner':'ada'}");
            send("accounts", "{'id':2,'balance':20,'owner':'noor'}");
            watch.awaitRows("1 10.0 ada", "2 20.0 noor");

            send("accounts", "{'id':1,'balance':10,'owner':'ada'}");
            send("accounts", "{'id':2,'balance':20,'owner':null}");
            watch.awaitRows("1 10.0 ada", "2 20.0 null");
            assertThat(watch.changes().lines()).hasSize(4);

            send("accounts", 0, null, "1", null);
            watch.awaitRows("2 20.0 null");
        }
        assertThat(query("MATCH (p:Person) RETURN count(*)")).containsExactly("0");
    }

    @Test
    void aTableGoesOnFromItsFilesAndATopicHoldsTheBindings() throws Exception {
        Files.writeString(folder.resolve("accounts.csv"), "id,name\n1,Ada\n2,Noor\n3,Kim\n");
        define(documented("watchlist.yaml"), 1);
        try (Watch watch = watch("MATCH (a:Account {id: $account}) RETURN a.name", "--every", "100ms")) {
            send("watchlist", "{'account':1}");
            send("watchlist", "{'account':2}");
            watch.awaitRows("Ada", "Noor");
            send("accounts", "{'id':2,'name':'Nora'}");
            send("watchlist", 0, null, "1", null);
            watch.awaitRows("Nora");
        }
    }

    @Test
    void debeziumEventsApplyAtTheirCommitTimes() throws Exception {
        define(documented("shop.yaml"), 1);
        debezium("r", 1000, 1, "null", "{'id':1,'total':'B88=','due':19000,'note':'long'}");
        debezium("c", 1000, 2, "null", "{'id':2,'total':'ZA==','due':null,'note':'first'}");
        debezium("u", 2000, 1, "null", "{'id':1,'total':'/w==','due':19001,'note':'__debezium_unavailable_value'}");
        debezium("d", 3000, 2, "{'id':2,'total':null}", "null");
        send("orders", 0, 3000L, "{'id':2}", null);
        debezium("c", 4000, 2, "null", "{'id':2,'total':'AMg=','due':null,'note':'again'}");
        debezium("t", 5000, 0, "null", "null");
        debezium("c", 5000, 3, "null", "{'id':3}");
        String orders = "MATCH (o:Order) RETURN o.id, o.total, o.due.day, o.note";
        try (Watch watch = watch(orders)) {
            watch.awaitRows("3 null null null");
            Changelog changes = watch.changes();
            assertThat(changes.rowsAsOf(1000)).containsExactly("1 19.99 8 long", "2 1.0 null first");
            assertThat(changes.rowsAsOf(2000)).containsExactly("1 -0.01 9 long", "2 1.0 null first");
            assertThat(changes.rowsAsOf(3000)).containsExactly("1 -0.01 9 long");
            assertThat(changes.rowsAsOf(4000)).containsExactly("1 -0.01 9 long", "2 2.0 null again");
        }
        assertThat(query(orders, "--as-of", "4000")).containsExactlyInAnyOrder("1 -0.01 9 long", "2 2.0 null again");
        assertThat(query(orders)).containsExactly("3 null null null");
    }

    @Test
    void aCommitDuringDebeziumsInitialReadWinsButARedeliveredOneDoesNot() throws Exception {
        define(documented("shop.yaml"), 1);
        debezium("r", 5000, 1, "null", "{'id':1,'note':'read'}");
        debezium("r", 5000, 2, "null", "{'id':2,'note':'read'}");
        debezium("u", 4000, 1, "null", "{'id':1,'note':'updated'}");
        debezium("d", 4500, 2, "{'id':2}", "null");
        debezium("c", 6000, 3, "null", "{'id':3,'note':'older'}");
        debezium("u", 7000, 3, "null", "{'id':3,'note':'newer'}");
        debezium("c", 6000, 3, "null", "{'id':3,'note':'older'}");
        assertThat(query("MATCH (o:Order) RETURN o.id, o.note")).containsExactlyInAnyOrder("1 updated", "3 newer");
    }

    private void debezium(String op, long time, int id, String before, String after) throws Exception {
        String event = "{'before':%s,'after':%s,'source':{'ts_ms':%d,'lsn':%3$d},'op':'%s'}"
                .formatted(before, after, time, op);
        send("orders", 0, time, "{'id':" + id + "}", event);
    }

    @Test
    void neo4jDiffsGoOnFromAnExport() throws Exception {
        Files.writeString(folder.resolve("export.jsonl"), Broker.json("""
                {'type':'node','id':'0','labels':['Person','Pupil'],'properties':{'name':'Ada','age':17,'school':'Elm'}}
                {'type':'node','id':'1','labels':['Person'],'properties':{'name':'Noor'}}
                {'type':'relationship','id':'0','label':'KNOWS','properties':{'since':1},'start':{'id':'0'},'end':{'id':'1'}}
                """));
        define(documented("mirror.yaml"), 1);
        neo4j(1, """
                {'elementId':'4:db:0','eventType':'NODE','operation':'UPDATE','labels':['Person','Pupil'],'state':{
                 'before':{'labels':['Pupil'],'properties':{'age':{'type':'I64','I64':17},'school':{'type':'S','S':'Elm'}}},
                 'after':{'labels':[],'properties':{'age':{'type':'I64','I64':18}}}}}""");
        String knows = "{'elementId':'5:db:0','eventType':'r','type':'KNOWS','start':{'elementId':'4:db:0'},"
                + "'end':{'elementId':'4:db:1'},";
        neo4j(2, knows + "'operation':'u','state':{'before':{'properties':{}},'after':{'properties':{'close':true}}}}");
        neo4j(3, knows + "'operation':'d','state':{'before':{'properties':{}}}}");
        String friends = "MATCH (a)-[k:KNOWS]->(b) RETURN labels(a), properties(a), k.since, k.close, b.name";
        try (Watch watch = watch(friends)) {
            watch.await().until(() -> watch.changes().lines().size() == 6);
            assertThat(watch.changes().rowsAsOf(1000)).containsExactly("[Person] {age:18,name:Ada} 1 null Noor");
            assertThat(watch.changes().rowsAsOf(2000)).containsExactly("[Person] {age:18,name:Ada} 1 true Noor");
            assertThat(watch.changes().rows()).isEmpty();
        }
        define(documented("mirror.yaml").replace(", ids: numeric", ""), 1);
        assertThat(run("query", friends).failure(2)).contains("'ids: numeric' for an APOC export");
    }

    private void neo4j(int second, String event) throws Exception {
        send(
                "changes",
                0,
                second * 1000L,
                null,
                "{'metadata':{'captureMode':'DIFF','txCommitTime':'1970-01-01T00:00:0%dZ'},'event':%s}"
                        .formatted(second, event));
    }

    @Test
    void aQueryReadsACompactedElementLogToItsEnd() throws Exception {
        create("log", 3, Map.of("cleanup.policy", "compact", "segment.ms", "1", "min.cleanable.dirty.ratio", "0"));
        define("elements: {topic: log, servers: localhost:9092}", 3);
        for (int version = 0; version < 4; version++) {
            for (String id : new String[] {"a", "b"}) {
                String key = "{'type':'node','id':'" + id + "'}";
                send("log", 0, 1000L * version + 1, key, key.replace("}", ",'properties':{'v':" + version + "}}"));
            }
        }
        send("log", 0, null, "{'type':'node','id':'b'}", null);
        ChildJvm.await().until(() -> committedValues("log").size() < 9);
        assertThat(query("MATCH (n) RETURN n.v")).containsExactly("3");
    }
}
