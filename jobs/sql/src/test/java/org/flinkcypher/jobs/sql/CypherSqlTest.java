package org.flinkcypher.jobs.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(240)
class CypherSqlTest {
    private static final String TOTALS = "MATCH (a:Account)-[p:PAID]->() RETURN a.name AS name, sum(p.amount) AS total";

    private final TableEnvironment sql = TableEnvironment.create(Configuration.fromMap(Map.of(
            "parallelism.default",
            "2",
            "rest.bind-address",
            "127.0.0.1",
            "jobmanager.bind-host",
            "127.0.0.1",
            "taskmanager.bind-host",
            "127.0.0.1")));

    @TempDir
    Path folder;

    @BeforeEach
    void declareAGraph() {
        run("""
            CREATE CATALOG bank WITH ('type' = 'cypher');
            USE CATALOG bank;
            CREATE VIEW accounts AS SELECT * FROM (VALUES (1, 'Ada'), (2, 'Eve'), (3, 'Kim')) AS t(id, name);
            CREATE VIEW payments AS SELECT * FROM (VALUES
              (1, 2, 100.50, TIMESTAMP '2026-03-02 09:00:00.001'),
              (1, 3, 20.25, TIMESTAMP '2026-03-02 09:00:30.000'),
              (2, 3, 5.00, TIMESTAMP '2026-03-02 09:01:10.000')) AS t(payer, payee, amount, paid);
            CREATE TABLE money WITH ('connector' = 'cypher-graph',
              'nodes.Account' = 'accounts', 'nodes.Account.key' = 'id', 'nodes.Account.labels' = 'Account, Party',
              'relationships.payments' = 'payments', 'relationships.payments.type' = 'PAID',
              'relationships.payments.from' = 'Account(payer)', 'relationships.payments.to' = 'Account(payee)',
              'relationships.payments.time' = 'paid', 'relationships.payments.retain' = '1 min');
            """);
    }

    private void run(String script) {
        Splitter.on(';').trimResults().omitEmptyStrings().split(script).forEach(sql::executeSql);
    }

    private void declare(String table, String cypher, String options) {
        sql.executeSql("CREATE TABLE %s WITH ('connector' = 'cypher', 'graph' = 'money', 'query' = '%s' %s)"
                .formatted(table, cypher, options));
    }

    private List<String> rows(String select) {
        return Streams.stream(sql.executeSql(select).collect())
                .map(Row::toString)
                .toList();
    }

    @Test
    void aTableWithAPrimaryKeyHasUpdates() {
        declare("totals (total DECIMAL(9, 2), name STRING PRIMARY KEY NOT ENFORCED)", TOTALS, "");
        List<String> changes = rows("SELECT name, total FROM totals");
        assertThat(changes)
                .filteredOn(row -> row.contains("Ada"))
                .containsExactly(
                        "+I[Ada, 100.50]", "-U[Ada, 100.50]", "+U[Ada, 120.75]", "-U[Ada, 120.75]", "+U[Ada, 20.25]");
        assertThat(changes).hasSize(6).contains("+I[Eve, 5.00]");
    }

    @Test
    void aTableWithoutColumnsGetsThoseOfItsQuery() {
        declare(
                "paid",
                "MATCH (a:Party)-[p]->() WHERE a.name = $name RETURN a.id AS id, p.amount AS amount, p.paid AS paid, [a.id + 1] AS later",
                ", 'parameters.name' = '\"Ada\"'");
        assertThat(sql.from("paid").getResolvedSchema().getColumns())
                .map(Object::toString)
                .containsExactly("`id` INT", "`amount` DECIMAL(5, 2)", "`paid` TIMESTAMP(3)", "`later` ARRAY<BIGINT>");
        assertThat(rows("SELECT * FROM paid"))
                .containsExactly(
                        "+I[1, 100.50, 2026-03-02T09:00:00.001, [2]]",
                        "+I[1, 20.25, 2026-03-02T09:00:30, [2]]",
                        "-D[1, 100.50, 2026-03-02T09:00:00.001, [2]]");
    }

    @Test
    void oneStatementJoinsTheAnswersOfTwoTimesAndAGraphOverOne() {
        declare("totals (name STRING, total DECIMAL(9, 2))", TOTALS, ", 'as-of' = '2026-03-02T09:00:10Z'");
        run("""
            CREATE TABLE payers WITH ('connector' = 'cypher-graph', 'nodes.Payer' = 'totals', 'nodes.Payer.key' = 'name');
            CREATE TABLE doubled (name STRING, twice DOUBLE) WITH ('connector' = 'cypher', 'graph' = 'payers', 'as-of' = 'latest',
              'query' = 'MATCH (p) RETURN p.name AS name, 2 * p.total AS twice');
            """);
        assertThat(rows("""
            SELECT early.name, early.total, late.total, twice
            FROM totals AS early, totals /*+ OPTIONS('as-of' = 'latest') */ AS late, doubled
            WHERE early.name = late.name AND late.name = doubled.name
            """)).containsExactly("+I[Ada, 100.50, 20.25, 201.0]");
    }

    @Test
    void batchModeNamesTheSettingsOfTheManualAndThenRuns() throws Exception {
        TableEnvironment batch =
                TableEnvironment.create(Configuration.fromMap(sql.getConfig().toMap())
                        .set(DeploymentOptions.PROGRAM_CONFIG_ENABLED, false)
                        .set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH));
        declare("totals", TOTALS, "");
        batch.registerCatalog("bank", sql.getCatalog("bank").orElseThrow());
        batch.useCatalog("bank");
        String select = "SELECT id, CAST(total AS DECIMAL(9, 2)) FROM totals JOIN accounts USING (name) ORDER BY id";

        String message = Throwables.getRootCause(catchThrowable(() -> batch.executeSql(select)))
                .getMessage();
        List<MatchResult> missing = Pattern.compile("SET '(.*)' = '(.*)';")
                .matcher(message)
                .results()
                .toList();
        assertThat(missing).hasSize(4);
        assertThat(Files.readAllLines(Path.of("../../docs/sql.md")))
                .containsAll(Lists.transform(missing, MatchResult::group));

        missing.forEach(setting -> batch.getConfig().set(setting.group(1), setting.group(2)));
        assertThat(Streams.stream(batch.executeSql(select).collect()))
                .map(Row::toString)
                .containsExactly("+I[1, 20.25]", "+I[2, 5.00]");
    }

    @Test
    void aCompiledPlanInsertsIntoATableOfAnotherCatalog() throws Exception {
        declare("totals (name STRING, total DECIMAL(9, 2))", TOTALS, ", 'as-of' = 'latest'");
        run("CREATE TABLE default_catalog.default_database.report (name STRING, total DECIMAL(9, 2))"
                + " WITH ('connector' = 'filesystem', 'format' = 'json', 'path' = '" + folder.toUri() + "')");
        String plan = sql.compilePlanSql("INSERT INTO default_catalog.default_database.report SELECT * FROM totals")
                .asJsonString();
        sql.executePlan(PlanReference.fromJsonString(plan)).await();

        run("""
            CREATE TABLE report LIKE default_catalog.default_database.report;
            ALTER TABLE money SET ('nodes.Payer' = 'report', 'nodes.Payer.key' = 'name');
            """);
        declare("payers", "MATCH (p:Payer) RETURN p.name, p.total", "");
        assertThat(rows("SELECT * FROM payers")).containsExactlyInAnyOrder("+I[Ada, 20.25]", "+I[Eve, 5.00]");
    }

    @Test
    void aTableThatDoesNotEndFollowsItsWatermarks() throws Exception {
        Files.writeString(folder.resolve("first.json"), """
        {"payer": 1, "payee": 2, "amount": 7, "paid": "2026-03-02 09:00:02"}
        {"payer": 1, "payee": 3, "amount": 1, "paid": "2026-03-02 09:00:01"}
        {"payer": 2, "payee": 3, "amount": 9, "paid": "2026-03-02 09:00:30"}
        """);
        run("""
        CREATE TABLE incoming (payer INT, payee INT, amount INT, paid TIMESTAMP(3), WATERMARK FOR paid AS paid - INTERVAL '5' SECOND)
          WITH ('connector' = 'filesystem', 'format' = 'json', 'path' = '%s', 'source.monitor-interval' = '1 s');
        ALTER TABLE money SET ('relationships.payments' = 'incoming');
        """.formatted(folder.toUri()));
        declare("totals", TOTALS, "");
        sql.getConfig().set("parallelism.default", "1");
        try (CloseableIterator<Row> changes =
                sql.executeSql("SELECT * FROM totals").collect()) {
            assertThat(Streams.stream(changes).limit(3))
                    .map(Row::toString)
                    .containsExactly("+I[Ada, 1]", "-D[Ada, 1]", "+I[Ada, 8]");
        }
    }

    @Test
    void aValueThatDoesNotFitFailsTheJobByItsColumn() {
        declare("totals (name STRING, total DECIMAL(9, 1))", TOTALS, "");
        assertThatThrownBy(() -> rows("SELECT * FROM totals"))
                .hasStackTraceContaining("The column 'total' of type DECIMAL(9, 1) cannot hold");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        t             | MATCH (a RETURN a                |                        | t, line 1, column 10
        t (m INT)     | RETURN 1 AS n                    |                        | no column 'm', only [n]
        t (n INT)     | MATCH (a) RETURN a.name AS n     |                        | 'n' is declared INT, but the query gives CHAR(3)
        t (n BYTES)   | RETURN 1 AS n                    |                        | 'n' cannot have the type BYTES
        t             | RETURN $n                        |                        | $n
        t             | RETURN $n                        | ,'parameters.n' = 'x'  | 'parameters.n' must be a Cypher value
        t             | RETURN 1                         | ,'evry' = '1 s'        | evry
        t             | RETURN 1                         | ,'as-of' = 'noon'      | 'as-of' must be
        t             | RETURN 1                         | ,'graph' = 'mony'      | has no graph 'mony'
        t             | RETURN 1                         | ,'graph' = 'accounts'  | 'accounts' is no graph
        """)
    void aWrongQueryIsRefusedWhenItIsDeclared(String table, String cypher, String options, String message) {
        assertThatThrownBy(() -> declare(table, cypher, Strings.nullToEmpty(options)))
                .rootCause()
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        'node.A' = 'accounts'                            | Unknown option 'node.A'
        'nodes.Account.from' = 'A(id)'                   | Unknown option 'nodes.Account.from'
        'nodes.A.key' = 'id'                             | 'nodes.A', which names the table, is missing
        'nodes.A' = 'acounts'                            | 'nodes.A' must name a table
        'nodes.A' = 'accounts'                           | 'nodes.A.key' is missing
        'nodes.Account.key' = 'number'                   | Account has no column number
        'relationships.payments.to' = 'Account'          | 'relationships.payments.to' must give a label and
        'relationships.payments.to' = 'Party(payee)'     | a label of the nodes called Account
        'relationships.payments.to' = 'Account(payee, amount)' | The key of Account is [id], but
        'relationships.payments.retain' = 'soon'         | 'relationships.payments.retain'
        """)
    void aWrongGraphIsRefusedWhenItIsDeclared(String option, String message) {
        assertThatThrownBy(() -> run("ALTER TABLE money SET (" + option + ")")).hasStackTraceContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        'relationships.payments' = 'endless'  |                     | needs a WATERMARK FOR its time column 'paid'
        'relationships.payments' = 'endless'  | ,'as-of' = 'latest' | never ends
        'relationships.payments' = 'updating' |                     | 'relationships.payments' needs a key
        'nodes.Total' = 'totals', 'nodes.Total.key' = 'name' |      | is part of its own graph
        """)
    void aTableThatCannotBeReadIsRefusedBeforeTheJobStarts(String ofGraph, String ofQuery, String message) {
        declare("totals", TOTALS, Strings.nullToEmpty(ofQuery));
        run("""
            CREATE TABLE endless (payer INT, payee INT, amount INT, paid TIMESTAMP(3)) WITH ('connector' = 'datagen');
            CREATE VIEW updating AS SELECT payer, payee, SUM(amount) AS amount, MAX(paid) AS paid FROM payments GROUP BY payer, payee;
            ALTER TABLE money SET (%s);
            """.formatted(ofGraph));
        assertThatThrownBy(() -> sql.explainSql("SELECT * FROM totals")).hasStackTraceContaining(message);
    }

    @Test
    void wrongSettingsAndPlacesAreRefused() {
        declare("totals", TOTALS, "");
        run("CREATE TEMPORARY TABLE copied LIKE totals");
        assertThatThrownBy(() -> rows("SELECT * FROM copied")).hasStackTraceContaining("cannot be TEMPORARY");
        sql.getConfig()
                .set("execution.checkpointing.unaligned.enabled", "true")
                .set("execution.checkpointing.mode", "AT_LEAST_ONCE");
        assertThatThrownBy(() -> rows("SELECT * FROM totals")).hasStackTraceContaining("""
            SET 'execution.checkpointing.unaligned.enabled' = 'false';
            SET 'execution.checkpointing.mode' = 'EXACTLY_ONCE';""");
    }
}
