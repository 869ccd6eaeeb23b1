package org.flinkcypher.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.flinkcypher.state.cache.CacheBudget;
import org.flinkcypher.state.cache.StoredPage;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.csr.Csr;
import org.flinkcypher.state.csr.CsrCursor;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.state.table.RowTable;
import org.junit.jupiter.api.Test;

/** Reads the pages and headers of each released format. Looking rows up by key also pins the hashes that place them. */
class StoredFormatTest {
    @Test
    void readsVersion1() throws IOException {
        StateSpace space = load("state-v1.txt").open(new CacheBudget(1 << 20));
        Csr csr = space.csr("rows", 2);
        assertThat(rowsOf(csr, 1)).containsExactly("1 x [10, a]", "3 x [11, null]");
        assertThat(rowsOf(csr, 2)).containsExactly("-1 x [0.5, Clash[id=4]]");
        assertThat(rowsOf(csr, 3)).isEmpty();
        assertThat(rowsOf(csr, 4)).containsExactly("1 x [true, d]");

        RowTable table = space.table("groups", 1, 2, TestValues.CODEC);
        assertThat(table.size()).isEqualTo(2);
        RowTable.Row row = table.find(Column.bitsOf("Oslo"), new Column[] {Column.constant("Oslo", 1)}, 0);
        assertThat(row.getLong(0)).isEqualTo(43);
        assertThat(row.edit(1)).isEqualTo("state of Oslo");
    }

    @Test
    void readsPackedTables() throws IOException {
        RowTable table = load("tables-v1.txt").open(new CacheBudget(1 << 20)).table("groups", 1, 2, TestValues.CODEC);
        assertThat(table.size()).isEqualTo(39);
        for (long group = 0; group < 40; group++) {
            RowTable.Row row = table.find(group, new Column[] {Column.constant("g" + group, 1)}, 0);
            if (group == 3) {
                assertThat(row).isNull();
            } else {
                assertThat(row.getLong(0)).isEqualTo(group == 5 ? Long.MIN_VALUE : group * group);
                assertThat(row.edit(1)).isEqualTo(group == 7 ? "state" : null);
            }
        }
    }

    @Test
    void refusesANewerVersion() throws IOException {
        MapPageStore store = load("state-v1.txt");
        store.readHeaders(0).values().forEach(header -> header[0] = 2);
        assertThatIllegalStateException()
                .isThrownBy(() -> store.open(new CacheBudget(1 << 20)))
                .withMessage("The state has format 2, but this release reads format 1");
    }

    private static List<String> rowsOf(Csr csr, long key) {
        List<String> rows = new ArrayList<>();
        CsrCursor cursor = csr.cursor();
        for (cursor.seek(key); cursor.next(); ) {
            rows.add(cursor.weight() + " x "
                    + Arrays.stream(cursor.columns())
                            .map(column -> column.get(cursor.row()))
                            .toList());
        }
        return rows;
    }

    /** Each line is "page", a shard, a key and its parts in Base64, or "header", a shard, a key and numbers. */
    private static MapPageStore load(String fixture) throws IOException {
        MapPageStore store = new MapPageStore(2);
        try (InputStream in = StoredFormatTest.class.getResourceAsStream(fixture)) {
            for (String line : new String(in.readAllBytes(), StandardCharsets.UTF_8).split("\n")) {
                String[] words = line.split(" ");
                int shard = Integer.parseInt(words[1]);
                if (words[0].equals("page")) {
                    store.pages.put(
                            shard + " " + words[2],
                            Arrays.stream(words)
                                    .skip(3)
                                    .<StoredPage>map(part -> new StoredPage.Bytes(
                                            Base64.getDecoder().decode(part)))
                                    .toList());
                } else {
                    store.writeHeader(
                            shard,
                            words[2],
                            Arrays.stream(words)
                                    .skip(3)
                                    .mapToLong(Long::parseLong)
                                    .toArray());
                }
            }
        }
        return store;
    }
}
