package org.flinkcypher.state.csr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.carrotsearch.hppc.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.flinkcypher.state.CsrModel;
import org.flinkcypher.state.MapPageStore;
import org.flinkcypher.state.cache.CacheBudget;
import org.flinkcypher.state.cache.StoredPage;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.KeyedRows;
import org.flinkcypher.state.page.StateSpace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsrTest {
    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 40));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithAMap(int seed) {
        Random random = new Random(seed * 7919L);
        CsrModel model = new CsrModel(random);
        Csr csr = new Csr(model.width);
        for (int step = 0; step < 30; step++) {
            model.change(key -> csr);
            if (random.nextBoolean()) {
                model.checkSeeks(key -> csr);
            }
        }
        model.checkAll(List.of(csr));
        Csr frozen = frozen(csr);
        model.checkSeeks(key -> frozen);
        model.checkAll(List.of(frozen));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 300, Integer.MAX_VALUE})
    void frozenRowsAreFoundAsACursorFindsThem(int vertices) {
        Csr csr = new Csr(2);
        addEdges(csr, vertices, 0, 1000, 1);
        LongArrayList keys = LongArrayList.from(-1, Long.MIN_VALUE, Long.MAX_VALUE, 300, 301);
        csr.scan((held, rows) -> keys.add(held, 0, rows.size()));
        FrozenRows rows = Objects.requireNonNull(frozen(csr).frozen());
        FrozenRows.Found found = rows.find(keys.buffer, keys.size());

        CsrCursor cursor = csr.cursor();
        for (int i = 0; i < keys.size(); i++) {
            int row = found.from()[i];
            for (cursor.seek(keys.get(i)); cursor.next(); row++) {
                assertThat(rows.column(1).bits(row)).isEqualTo(cursor.columns()[1].bits(cursor.row()));
            }
            assertThat(row).isEqualTo(found.to()[i]);
        }
    }

    /** A page that is read between its changes takes them in place, and a hub there has several blocks. */
    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithAMapWhileItIsReadALot(int seed) {
        Random random = new Random(seed * 15_485_863L);
        CsrModel model = new CsrModel(random);
        MapPageStore store = new MapPageStore(2);
        StateSpace space = store.open(new CacheBudget(1L << 30));
        Csr csr = space.csr("rows", model.width);
        for (int step = 0; step < 12; step++) {
            model.change(key -> {
                csr.cursor().seek(key);
                return csr;
            });
            model.checkSeeks(key -> csr);
            space.flush();
        }
        model.checkAll(List.of(store.open(new CacheBudget(1L << 30)).csr("rows", model.width)));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithAMapThroughEvictionAndRestore(int seed) {
        Random random = new Random(seed * 104_729L);
        CsrModel model = new CsrModel(random);
        MapPageStore store = new MapPageStore(1 + random.nextInt(5));
        for (int run = 0; run < 3; run++) {
            StateSpace space = store.open(new CacheBudget(1L << (8 + random.nextInt(14))));
            Csr csr = space.csr("a/b", model.width);
            for (int step = 0; step < 14; step++) {
                model.change(key -> csr);
                if (random.nextInt(3) == 0) {
                    model.checkSeeks(key -> csr);
                }
                if (random.nextBoolean()) {
                    space.flush();
                }
            }
            model.checkAll(List.of(csr));
            space.flush();
        }
        store.open(new CacheBudget(1 << 20)).clear();
        assertThat(store.pages).isEmpty();
    }

    @Test
    void anEdgeTakesAtMost32Bytes() {
        for (int vertices : new int[] {10_000, Integer.MAX_VALUE}) {
            Csr csr = new Csr(2);
            addEdges(csr, vertices, 0, 300_000, 1);
            assertThat(frozen(csr).sizeInBytes()).isBetween(8L * 300_000, 32L * 300_000);
        }
    }

    @Test
    void compactingLeavesNoLogToCheckpoint() {
        MapPageStore store = new MapPageStore(4, true);
        StateSpace space = store.open(new CacheBudget(1L << 30));
        Csr csr = space.csr("edges", 2);
        addEdges(csr, 5000, 0, 50_000, 1);
        csr.settle();
        addEdges(csr, 5000, 50_000, 5000, 1);
        csr.compact();
        space.flush();

        assertThat(store.pages.values()).allSatisfy(parts -> assertThat(parts).hasSize(1));
        assertThat(store.open(new CacheBudget(1L << 30)).csr("edges", 2).totalWeight())
                .isEqualTo(55_000);
    }

    @Test
    void aCheckpointWritesInProportionToTheChange() {
        for (int vertices : new int[] {1, 10_000}) {
            MapPageStore store = new MapPageStore(4);
            StateSpace space = store.open(new CacheBudget(1L << 30));
            Csr csr = space.csr("edges", 2);
            addEdges(csr, vertices, 0, 300_000, 1);
            space.flush();
            store.bytesWritten = 0;
            space.flush();
            assertThat(store.bytesWritten).isZero();
            addEdges(csr, vertices, 300_000, 20, 1);
            space.flush();
            assertThat(store.bytesWritten).isBetween(1L, 20 * 1200L);
        }
    }

    @Test
    void manySmallCheckpointsLeaveFewDeltas() {
        for (long budget : new long[] {1, 1 << 30}) {
            MapPageStore store = new MapPageStore(1);
            StateSpace space = store.open(new CacheBudget(budget));
            Csr csr = space.csr("edges", 2);
            addEdges(csr, 100, 0, 1000, 1);
            for (int id = 1000; id < 1060; id++) {
                space.flush();
                addEdges(csr, 100, id, 1, 1);
            }
            space.flush();
            assertThat(store.pages.values())
                    .allSatisfy(parts -> assertThat(parts).hasSizeLessThan(20));
            List<Long> ids = new ArrayList<>();
            store.open(new CacheBudget(budget)).csr("edges", 2).scan((keys, rows) -> {
                for (int row = 0; row < rows.size(); row++) {
                    ids.add(rows.weight(row) * rows.column(1).bits(row));
                }
            });
            assertThat(ids.stream().sorted())
                    .isEqualTo(LongStream.range(0, 1060).boxed().toList());
        }
    }

    @Test
    void aChangeToAnEvictedHubReadsNothing() {
        MapPageStore store = new MapPageStore(4);
        StateSpace before = store.open(new CacheBudget(1L << 30));
        addEdges(before.csr("edges", 2), 1, 0, 100_000, 1);
        before.flush();
        StateSpace after = store.open(new CacheBudget(1L << 30));
        addEdges(after.csr("edges", 2), 1, 100_000, 10, 1);
        after.flush();
        assertThat(store.pagesRead).isZero();
    }

    @Test
    void retractedRowsFreeTheirPages() {
        MapPageStore store = new MapPageStore(4);
        StateSpace space = store.open(new CacheBudget(1L << 30));
        Csr csr = space.csr("edges", 2);
        addEdges(csr, 5000, 0, 50_000, 1);
        space.flush();
        addEdges(csr, 5000, 0, 50_000, -1);
        space.flush();
        assertThat(csr.isEmpty()).isTrue();
        assertThat(store.pages).isEmpty();
    }

    @Test
    void aLargeCsrAnswersTheSameWhenLookingAhead() {
        Csr csr = new Csr(2);
        addEdges(csr, 5000, 0, 200_000, 1);
        csr.settle();
        addEdges(csr, 6000, 200_000, 100, 1);
        long[] keys = LongStream.range(0, 7000).toArray();
        CsrCursor cursor = csr.cursor();
        long sumOfIds = 0;
        for (int i = 0; i < keys.length; i++) {
            cursor.lookAhead(keys, null, i, keys.length);
            for (cursor.seek(keys[i]); cursor.next(); ) {
                sumOfIds += cursor.columns()[1].bits(cursor.row());
            }
        }
        assertThat(sumOfIds).isEqualTo(LongStream.range(0, 200_100).sum());
    }

    @Test
    void threadsShareAFrozenCsr() {
        Csr changing = new Csr(2);
        addEdges(changing, 1000, 0, 50_000, 1);
        Csr csr = frozen(changing);
        AtomicLong scanned = new AtomicLong();
        AtomicLong sought = new AtomicLong();
        IntStream.range(0, 4).parallel().forEach(part -> {
            csr.scan((keys, rows) -> scanned.addAndGet(rows.size()));
            CsrCursor cursor = csr.cursor();
            for (int key = part; key < 1000; key += 4) {
                for (cursor.seek(key); cursor.next(); ) {
                    for (int row = cursor.row(), end = cursor.skipRun(); row < end; row++) {
                        sought.addAndGet(cursor.weightAt(row));
                    }
                }
            }
        });
        assertThat(scanned).hasValue(4 * 50_000);
        assertThat(sought).hasValue(50_000);
        assertThatIllegalStateException().isThrownBy(() -> addEdges(csr, 1, 0, 1, 1));
    }

    @Test
    void changesInPlaceDoNotReachACheckpointThatIsBeingWritten() {
        MapPageStore store = new MapPageStore(1, true);
        StateSpace space = store.open(new CacheBudget(1L << 30));
        Csr csr = space.csr("edges", 2);
        addEdges(csr, 3, 0, 1000, 1);
        addEdges(csr, 3, 1000, 1, 1);
        for (int id = 1001; id < 1100; id++) {
            csr.cursor().seek(id % 3);
            addEdges(csr, 3, id, 1, 1);
        }
        space.flush();
        StoredPage checkpointed = store.given.get(store.given.size() - 1);
        byte[] before = checkpointed.bytes();

        for (int id = 1001; id < 1100; id++) {
            addEdges(csr, 3, id, 1, -1);
            csr.settle();
        }
        space.flush();

        assertThat(checkpointed).isNotInstanceOf(SegmentPage.class);
        assertThat(checkpointed.bytes()).isEqualTo(before);
        assertThat(store.open(new CacheBudget(1L << 30)).csr("edges", 2).totalWeight())
                .isEqualTo(1001);
    }

    private static void addEdges(Csr csr, int vertices, int firstId, int count, long weight) {
        Random random = new Random(firstId);
        BatchBuilder edges = new BatchBuilder(3);
        for (int i = 0; i < count; i++) {
            edges.column(0).addLong(random.nextInt(vertices));
            edges.column(1).addLong(random.nextInt());
            edges.column(2).addLong((long) firstId + i);
            edges.endRow(weight);
            if (edges.isFull() || i == count - 1) {
                Batch batch = edges.build();
                csr.add(batch.column(0).bits(), batch.select(new int[] {1, 2}));
            }
        }
    }

    private static Csr frozen(Csr csr) {
        List<Batch> all = new ArrayList<>(List.of(Batch.empty(csr.width() + 1)));
        csr.scan((keys, rows) -> all.add(new KeyedRows(keys, rows).withKeyColumn()));
        return new Csr(KeyedRows.ofKeyColumn(Batch.concat(all)));
    }
}
