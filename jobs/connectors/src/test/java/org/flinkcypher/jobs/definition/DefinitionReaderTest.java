package org.flinkcypher.jobs.definition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.flinkcypher.jobs.definition.TableDefinition.Endpoint;
import org.flinkcypher.jobs.definition.TableDefinition.Timing;
import org.flinkcypher.jobs.source.Folder;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.survey.Census;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DefinitionReaderTest {
    private static final String WHOLE = """
            csv: &pipes {delimiter: "|"}
            nodes:
              - label: [Post, Message]
                source: [post.csv, {path: more, format: csv}]
                key: id
                labelColumn: kind
                types: {tags: list<string>}
            relationships:
              - type: PAID
                source: payments.csv
                csv: *pipes
                from: {label: Account, column: payer}
                to: {label: Message, column: payee}
                key: [payer, payee]
                time: at
                op: op
                retain: 10m
            """;
    private static final List<String> PIECES = List.of(
            "",
            "[",
            "]",
            "{",
            "}",
            ": ",
            ",",
            "\n",
            "\t",
            "- ",
            "'",
            "\"",
            "*pipes",
            "&a ",
            "*a",
            "!!int ",
            "!x ",
            "#",
            "? ",
            "|",
            "---\n",
            "\0",
            "\\U",
            "\"\\UFFFFFFFF\"",
            "\uD83D",
            "${X}",
            "none",
            "~",
            "0",
            "99999999999999999999",
            "../",
            "a:/b",
            "**",
            "%",
            "key: ",
            "source: ",
            "csv: {columns: [a]}\n",
            "<<: ");

    @TempDir
    Path path;

    @Test
    void readsEverySetting() {
        GraphDefinition definition = read(WHOLE);
        TableDefinition posts = definition.tables().get(0);
        TableDefinition paid = definition.tables().get(1);

        assertThat(posts.name()).isEqualTo("Post");
        assertThat(posts.sources())
                .map(source -> ((FileSet) source).path())
                .containsExactly("file:/d/post.csv", "file:/d/more");
        assertThat(posts.types().get("tags")).isEqualTo(new ColumnType(ColumnType.Scalar.STRING, true));
        assertThat(((FileSet) paid.sources().get(0)).csv().delimiter()).isEqualTo('|');
        assertThat(paid.ends())
                .containsExactly(
                        new Endpoint("Account", List.of("payer"), true), new Endpoint("Post", List.of("payee"), false));
        assertThat(paid.timing()).isEqualTo(new Timing("at", null, "op", 600_000));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '^', quoteCharacter = '`', textBlock = """
                    relationships:      ^ relationship:           ^ line 8: Unknown key 'relationship'. Did you mean 'relationships'?
                    labelColumn         ^ labelcolumn             ^ line 6: Unknown key 'labelcolumn'. Did you mean 'labelColumn'?
                    delimiter           ^ delimeter               ^ line 1: Unknown key 'delimeter'. Did you mean 'delimiter'?
                    list<string>        ^ strng                   ^ line 7: Unknown type 'strng'. Did you mean 'string'?
                    key: id             ^ key: none               ^ line 3: A node table needs a 'key'
                    key: [payer, payee] ^ key: none               ^ line 16: 'op' needs a 'key'
                    time: at            ^ ignore: at              ^ line 17: 'retain' needs a 'time' column
                    time: at            ^ op: at                  ^ line 16: The key 'op' is given twice
                    10m                 ^ soon                    ^ line 17: 'retain' must be a duration
                    column: payee       ^ column: [payee, x]      ^ line 13: The key of 'Post' has 1 column, but this endpoint gives 2
                    payments.csv        ^ ${NOT_SET_ANYWHERE}.csv ^ line 10: The environment variable NOT_SET_ANYWHERE is not set
                    type: PAID          ^ type: PAID: x           ^ line 9: This is not valid YAML
                    """)
    void namesTheLineOfAMistake(String right, String wrong, String message) {
        assertThatThrownBy(() -> read(WHOLE.replace(right, wrong)))
                .isInstanceOf(DefinitionException.class)
                .hasMessageStartingWith("/d/graph.yaml, " + message);
    }

    @Test
    void aMessageShowsNoPassword() {
        assertThat(Paths.shown(Paths.of("s3://me:secret@bucket/a.csv"))).isEqualTo("s3://me@bucket/a.csv");
    }

    @Test
    void refusesWhatIsPastTheLimits() throws IOException {
        assertThatThrownBy(() -> read("a: &a [x]\nb: [" + "*a,".repeat(201) + "]"))
                .hasMessageContaining("at most 200 YAML aliases");
        assertThatThrownBy(() -> read("[".repeat(200_000))).hasMessageContaining("at most 16 levels");
        assertThatThrownBy(() -> read("nodes: &a [*a]")).hasMessageContaining("must be a mapping");

        Path big = Files.writeString(path.resolve("big.yaml"), "#".repeat(Yaml.MAX_BYTES + 1));
        assertThatThrownBy(() -> DefinitionReader.read(Paths.of(big.toString())))
                .hasMessageContaining("at most 1 MiB");
    }

    @Test
    void aDamagedDefinitionRaisesOnlyOurOwnErrors() {
        Folder folder = new Folder(path.resolve("a/b/c/d"))
                .with("post.csv", "id|kind|tags\n1|A|x;y\n")
                .with("more/1", "id\n2\n")
                .with("payments.csv", "payer|payee|at|op\na|1|5|insert\n");
        int accepted = 0;
        for (int seed = 0; seed < 1500; seed++) {
            Random random = new Random(seed);
            String text = damaged(random);
            try {
                Census.of(folder.define(text).graph(), List.of(), 5);
                accepted++;
            } catch (DefinitionException | BadDataException refused) {
                assertThat(refused.getMessage()).isNotBlank();
            } catch (RuntimeException | StackOverflowError other) {
                throw new AssertionError("seed " + seed + ":\n" + text, other);
            }
        }
        assertThat(accepted).isBetween(50, 1000);
    }

    /** Pieces of syntax try the parser; words in one another's place get as far as the files. */
    private static String damaged(Random random) {
        StringBuilder text = new StringBuilder(WHOLE);
        for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
            List<MatchResult> words = Pattern.compile("(?<=[ \\[])[\\w.]++(?!:)")
                    .matcher(text)
                    .results()
                    .toList();
            MatchResult word = words.get(random.nextInt(words.size()));
            String piece = PIECES.get(random.nextInt(PIECES.size()));
            switch (random.nextInt(4)) {
                case 0 -> text.insert(random.nextInt(text.length()), piece);
                case 1 -> text.replace(word.start(), word.end(), piece);
                default ->
                    text.replace(
                            word.start(),
                            word.end(),
                            words.get(random.nextInt(words.size())).group());
            }
        }
        return text.toString();
    }

    private static GraphDefinition read(String text) {
        return DefinitionReader.read(Paths.of("/d/graph.yaml"), text);
    }
}
