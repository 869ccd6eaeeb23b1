package org.flinkcypher.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.TableSchema.Kind;
import org.flinkcypher.ir.Type;
import org.flinkcypher.semantics.Binder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaWarningsTest {
    private static final GraphSchema SCHEMA = new GraphSchema(List.of(
            table(Kind.NODES, "Person", Map.of("name", Type.STRING, "age", Type.INTEGER, "born", Type.TEMPORAL), false),
            table(Kind.NODES, "City", Map.of("zip", Type.STRING, "name", Type.INTEGER), false),
            table(Kind.RELATIONSHIPS, "KNOWS", Map.of("since", Type.STORED), false)));

    @ParameterizedTest
    @CsvSource(delimiter = '^', quoteCharacter = '"', textBlock = """
                    MATCH (p:Persn) RETURN p.x                           ^ line 1, column 1: No node has the label 'Persn'. Did you mean 'Person'?
                    MATCH (p) WHERE NOT p:person RETURN 1                ^ No node has the label 'person'. Did you mean 'Person'?
                    MATCH (p) WHERE (p)-[:KNOWS|KNOW*]->() RETURN 1      ^ No relationship has the type 'KNOW'. Did you mean 'KNOWS'?
                    MATCH (p:Person {nmae: 'x'}) RETURN p.nmae           ^ No Person node has the property 'nmae', so it is null. Did you mean 'name'?
                    MATCH (p:Person) WITH p AS q RETURN q.zip            ^ No Person node has the property 'zip', so it is null.
                    CALL { MATCH ()-[r]->() RETURN r.sinc AS s } RETURN s ^ No KNOWS relationship has the property 'sinc', so it is null. Did you mean 'since'?
                    MATCH (c:City {zip: 10115}) RETURN c                 ^ 'zip' holds text but is compared with a number
                    MATCH (p:Person) WHERE '2000-01-01' < p.born RETURN p ^ 'born' holds a date or time but is compared with text
                    MATCH (p:Person) WHERE p.name > date('2000-01-01') RETURN p ^ 'name' holds text but is compared with a date or time
                    MATCH (p:Person) WHERE p.age IN ['1', '2'] RETURN p  ^ 'age' holds a number but is compared with text
                    """)
    void warnsOnce(String query, String warning) {
        assertThat(SchemaWarnings.of(Binder.bind(query), SCHEMA))
                .singleElement()
                .asString()
                .contains(warning);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "MATCH (p:Person)-[r:KNOWS]->(q) WHERE p.age > 1.5 AND r.since = 'x' RETURN q.zip, p.born.year",
                "MATCH (n) WHERE n.name = 1 RETURN n",
                "MATCH (n) OPTIONAL MATCH (n:Person)-->() RETURN n.zip",
                "MATCH (m) WITH collect(m) AS all UNWIND all AS n OPTIONAL MATCH (n:Person) RETURN n.zip",
                "WITH {a: 1} AS m RETURN m.b"
            })
    void staysQuietWhereAMatchIsPossible(String query) {
        assertThat(SchemaWarnings.of(Binder.bind(query), SCHEMA)).isEmpty();
    }

    @Test
    void anOpenTableMayHoldAnything() {
        GraphSchema open = new GraphSchema(List.of(table(Kind.NODES, "Person", Map.of(), true)));

        assertThat(SchemaWarnings.of(Binder.bind("MATCH (p:Other) WHERE p.x = 1 RETURN p"), open))
                .isEmpty();
    }

    private static TableSchema table(Kind kind, String label, Map<String, Type> properties, boolean open) {
        String end = kind == Kind.RELATIONSHIPS ? "Person" : "";
        return new TableSchema(label, kind, List.of(label), open, properties, open, end, end, false, -1);
    }
}
