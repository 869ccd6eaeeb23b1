package org.flinkcypher.jobs.source.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.flinkcypher.jobs.definition.CsvOptions;
import org.flinkcypher.jobs.definition.Paths;
import org.flinkcypher.jobs.source.Folder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextChunkerTest {
    private static final List<String> CELLS = List.of(
            "",
            "7",
            "é",
            "5\" nail",
            "a\"\"",
            "\"\"",
            "\"a,b\"",
            "\"a\nb\"",
            "\"\r\n\n\"",
            "\"\"\"\n\"",
            "\"x\"\",\n\"\"\"");
    private static final List<String> LINE_ENDS = List.of("\n", "\n", "\r\n", "\r", "\n\n");

    @TempDir
    Path path;

    @Test
    void chunksGiveTheSameRowsAndLinesAsTheWholeFile() throws IOException {
        int chunksRead = 0;
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            StringBuilder text = new StringBuilder(pick(random, List.of("", "\uFEFF", "The \"title\n")) + "a,b\n");
            for (int row = 0; row < 60; row++) {
                text.append(pick(random, CELLS))
                        .append(',')
                        .append(pick(random, CELLS))
                        .append(pick(random, LINE_ENDS));
            }
            Folder folder = new Folder(path).with("t.csv", text.toString());
            DataFile file = FileListing.list(Paths.of(folder.file("t.csv"))).get(0);
            CsvFile csv = CsvFile.inspect(file, CsvOptions.DEFAULT, List.of("a", "b"));
            List<Chunk> chunks = csv.chunks(1 + random.nextInt(60));
            chunksRead += chunks.size();

            assertThat(rows(csv, chunks)).as("seed %d", seed).isNotEmpty().isEqualTo(rows(csv, List.of(Chunk.WHOLE)));
        }
        assertThat(chunksRead).isGreaterThan(2000);
    }

    @Test
    void longStretchesWithoutQuotesKeepTheirLineNumbers() throws IOException {
        for (int seed = 0; seed < 5; seed++) {
            Random random = new Random(seed);
            StringBuilder text = new StringBuilder("a,b\n");
            while (text.length() < 1_000_000) {
                // Some bytes of these letters differ from a line end or a quote only in their highest bit.
                text.append(
                                random.nextInt(50_000) == 0
                                        ? "\"a\r\nb\""
                                        : pick(random, List.of("", "7", "\u00CA\u00CD\u00E2")))
                        .append(",x")
                        .append(pick(random, List.of("\r\n", pick(random, LINE_ENDS))));
            }
            Folder folder = new Folder(path).with("t.csv", text.toString());
            DataFile file = FileListing.list(Paths.of(folder.file("t.csv"))).get(0);
            CsvFile csv = CsvFile.inspect(file, CsvOptions.DEFAULT, List.of("a", "b"));
            List<Chunk> chunks = csv.chunks(200_000 + random.nextInt(100_000));

            assertThat(chunks).hasSizeGreaterThan(3);
            assertThat(rows(csv, chunks)).as("seed %d", seed).isEqualTo(rows(csv, List.of(Chunk.WHOLE)));
        }
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<String> rows(CsvFile csv, List<Chunk> chunks) throws IOException {
        List<String> rows = new ArrayList<>();
        Row row = new Row(List.of("a", "b"));
        for (Chunk chunk : chunks) {
            try (RowReader reader = csv.read(chunk, row)) {
                while (reader.next()) {
                    rows.add(reader.position() + ":" + row.get(0) + "|" + row.get(1));
                }
            }
        }
        return rows;
    }
}
