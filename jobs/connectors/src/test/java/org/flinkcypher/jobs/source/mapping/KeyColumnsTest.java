package org.flinkcypher.jobs.source.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.flinkcypher.jobs.source.Folder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How a key is read where the files of a followed folder hold it. */
class KeyColumnsTest {
    private static final String EDGES = """
            relationships:
              - {type: R, source: [%s{path: in, follow: true}], from: {label: N, column: s}, to: {label: N, column: d}%s}
            """;

    @TempDir
    Path path;

    private List<String> edges(String followedRows, String otherSource, String settings) {
        return Folder.edges(new Folder(path)
                .with("numbers.csv", "s,d\n1,2\n")
                .with("words.csv", "s,d\nAda,Bo\n")
                .with("in/e.csv", "s,d\n" + followedRows)
                .define(EDGES.formatted(otherSource, settings)));
    }

    @Test
    void withoutAFiniteFileKeysCountAsIntegersUnlessDeclaredText() {
        assertThat(edges("7.0,8\n9,Total\n", "", "")).containsExactly("7>8", "9>Total");
        assertThat(edges("7.0,8\n9,NULL\n", "", ", types: {s: string, d: string}"))
                .containsExactly("7.0>8", "9>NULL");
    }

    @Test
    void finiteFilesDecideAlone() {
        assertThat(edges("7.0,x\n", "numbers.csv, ", "")).containsExactly("1>2", "7>x");
        assertThat(edges("7.0,Total\n", "words.csv, ", "")).containsExactly("Ada>Bo", "7.0>Total");
        assertThatThrownBy(() -> edges("x,y\nTotal,3\n", "numbers.csv, ", ""))
                .hasMessageContaining("looks like a row of totals");
    }
}
