package org.flinkcypher.jobs.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.TableProjection;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which edits of a graph keep a job from resuming. */
class SignaturesTest {
    private static final String TABLE = "P-R->P";
    private static final String ROWS = "id,a,b,t,n\n1,7,8,1700000000000,5\n";
    private static final String GRAPH = """
            relationships:
              - type: R
                source: [first, {path: later, follow: true}]
                key: id
                from: {label: P, column: a}
                to: {label: P, column: b}
            """;

    private Folder folder;
    private Map<String, String> before;

    @BeforeEach
    void start(@TempDir Path path) {
        folder = new Folder(path).with("first/1.csv", ROWS).with("later/.keep", "");
        before = signature(GRAPH);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            key: t                        | the key
            key: id;time: t               | the time column
            key: id;types: {n: float}     | the type of 'n'
            key: id;csv: {decimal: comma} | the files
            """)
    void anotherMappingDiffers(String settings, String what) {
        assertThat(differences(GRAPH.replace("key: id", settings.replace(";", "\n    "))))
                .containsExactly(what + " of " + TABLE);
    }

    @Test
    void otherEndpointsDiffer() {
        assertThat(differences(GRAPH.replace("column: b", "column: t")))
                .containsExactly("the 'to' columns of " + TABLE);
        assertThat(differences(GRAPH + "    types: {a: string}\n"))
                .containsExactly("the type of the 'from' keys of " + TABLE);
    }

    @Test
    void finiteFilesMayMoveButNotChange() {
        folder.with("moved/other.csv", ROWS);
        assertThat(differences(GRAPH.replace("first", "moved"))).isEmpty();
        folder.with("moved/more.csv", ROWS);
        assertThat(differences(GRAPH.replace("first", "moved"))).containsExactly("the files of " + TABLE);
        folder.with("first/1.csv", ROWS.replace("7,8", "8,7"));
        assertThat(differences(GRAPH)).containsExactly("the files of " + TABLE);
    }

    @Test
    void aTextKeyInAFollowedFolderLeavesIntegerKeysAsTheyWere() {
        folder.with("later/2.csv", "id,a,b,t,n\n2,ada,7,1700000000000,6\n");

        assertThat(differences(GRAPH)).isEmpty();
        assertThat(Folder.column(folder.define(GRAPH), TABLE, Field.START_KEY)).containsExactly(7L, "ada");
    }

    @Test
    void aFollowedFileThatChangesAnInferredTypeDiffersUntilItIsDeclared() {
        folder.with("later/2.csv", "id,a,b,t,n\n2,8,7,1700000000000,many\n");

        assertThat(differences(GRAPH)).containsExactly("the type of 'n' of " + TABLE);
        assertThat(differences(GRAPH + "    types: {n: integer}\n")).isEmpty();
    }

    private Set<String> differences(String yaml) {
        return Maps.difference(before, signature(yaml)).entriesDiffering().keySet();
    }

    private Map<String, String> signature(String yaml) {
        return folder.define(yaml)
                .graph()
                .signatures()
                .apply(new TableProjection(TABLE, List.of(Field.START_KEY, Field.property("n"))));
    }
}
