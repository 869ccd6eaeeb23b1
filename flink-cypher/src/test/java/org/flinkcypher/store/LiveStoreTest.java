package org.flinkcypher.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.flinkcypher.graph.Snapshots.INITIAL;
import static org.flinkcypher.graph.Snapshots.NEVER;
import static org.flinkcypher.graph.change.Progress.NO_TIME;
import static org.flinkcypher.graph.change.Progress.State.CAUGHT_UP;
import static org.flinkcypher.graph.change.Progress.State.READING;

import java.util.List;
import java.util.Random;
import org.flinkcypher.error.IdCollisionException;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.ChangeBuilder;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.graph.change.TableSettings;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.junit.jupiter.api.Test;

/** The rules of time on a live source, with a snapshot every 10 ms and no disorder. */
class LiveStoreTest {
    private StoreRig rig;
    private long offset;

    private void start(int readers, long retain, boolean eventTimeOnly) {
        StoreSpec spec =
                StoreRig.spec(new TableSettings(true, retain), SourceTiming.live(0, eventTimeOnly), 10, NEVER, true);
        rig = new StoreRig(spec, readers, 3, 1 << 30, new Random(1));
    }

    private void put(long time, String key, String value) {
        ChangeBuilder builder = rig.builder();
        builder.key().set(key);
        builder.set(1, value);
        builder.upsert(time, 0, offset++);
        rig.send(0, builder.build());
    }

    private void delete(long time, String key) {
        ChangeBuilder builder = rig.builder();
        builder.key().set(key);
        builder.delete(time, 0, offset++);
        rig.send(0, builder.build());
    }

    private void readTo(long time) {
        rig.mark(0, READING, time + 1);
        rig.drain();
    }

    private void quietFor(long millis, long eventTime) {
        rig.wall += millis;
        rig.mark(0, CAUGHT_UP, eventTime);
        rig.drain();
    }

    private List<Object> valuesAt(long snapshot) {
        return rig.at(snapshot).keySet().stream().map(row -> row.get(1)).toList();
    }

    @Test
    void aRepeatedChangeEmitsNothing() {
        start(1, TableSettings.FOREVER, false);
        put(5, "k", "x");
        put(15, "k", "x");
        readTo(20);
        assertThat(rig.rowsEmitted).isEqualTo(1);
    }

    @Test
    void aLateChangeTakesEffectInTheNextOpenSnapshot() {
        start(1, TableSettings.FOREVER, false);
        readTo(50);
        put(5, "k", "late");
        put(INITIAL, "j", "undated");
        readTo(90);
        assertThat(valuesAt(50)).isEmpty();
        assertThat(valuesAt(60)).containsOnly("late", "undated");
        assertThat(rig.count(StoreCounters::late)).isEqualTo(2);
    }

    @Test
    void aLateChangeLosesToANewerVersionOrDelete() {
        start(1, TableSettings.FOREVER, false);
        put(20, "k", "new");
        delete(20, "gone");
        readTo(50);
        rig.restart();
        put(10, "k", "old");
        put(10, "gone", "old");
        readTo(60);
        assertThat(valuesAt(60)).containsOnly("new");
        assertThat(rig.count(StoreCounters::superseded)).isEqualTo(2);
    }

    @Test
    void aDeleteIsForgottenAtTheHorizonAndNoOlderChangeBringsItsElementBack() {
        start(1, TableSettings.FOREVER, false);
        rig.wall = 2 * Tombstones.HORIZON;
        for (int key = 0; key < 50; key++) {
            delete(20, Integer.toString(key));
        }
        put(25, "0", "back");
        readTo(Tombstones.HORIZON + 10);
        assertThat(rig.storedItems()).isGreaterThanOrEqualTo(50);
        readTo(Tombstones.HORIZON + 20);
        assertThat(rig.storedItems()).isEqualTo(1);
        put(10, "1", "older");
        put(21, "2", "newer");
        readTo(Tombstones.HORIZON + 30);
        assertThat(valuesAt(NEVER)).containsOnly("back", "newer");
        assertThat(rig.setAside).singleElement().satisfies(change -> {
            assertThat(change.reason()).contains("by over 30 days");
            assertThat(change.properties()).containsEntry("b", "older");
        });
    }

    @Test
    void aHashedIdGoesWithItsNodeUnlessARelationshipStillClaimsIt() {
        start(1, TableSettings.FOREVER, false);
        rig.wall = 2 * Tombstones.HORIZON;
        for (String key : List.of("alone", "claimed", "claimed for a while", "kept")) {
            put(10, key, key);
        }
        claim("claimed", 0, NEVER);
        claim("claimed for a while", 0, Tombstones.HORIZON + 30);
        claim("kept", 0, 20);
        List.of("alone", "claimed", "claimed for a while").forEach(key -> delete(20, key));
        readTo(Tombstones.HORIZON + 20);
        long items = rig.storedItems();
        readTo(Tombstones.HORIZON + 30);
        assertThat(rig.storedItems())
                .as("one node and two ids")
                .isLessThan(items)
                .isEqualTo(3);
        for (String key : List.of("alone", "claimed for a while")) {
            claim(key, 2, NEVER);
        }
        for (String key : List.of("claimed", "kept")) {
            assertThatThrownBy(() -> claim(key, 2, NEVER)).isInstanceOf(IdCollisionException.class);
        }
    }

    /** Claims a key's id as an endpoint would, with some bits of its check flipped. */
    private void claim(String key, long flipped, long until) {
        ChangeBuilder builder = rig.builder();
        builder.key().set(key);
        builder.upsert(0, 0, 0);
        Batch node = builder.build().rows();
        BatchBuilder claims = new BatchBuilder(ChangeBatch.CLAIM_WIDTH);
        long check = node.column(ChangeBatch.CHECK).bits(0) ^ flipped;
        claims.addValues(List.of(node.column(ChangeBatch.ID).bits(0), check, until), 1);
        rig.send(0, new ChangeBatch(0, builder.build().rows(), claims.build()));
        rig.drain();
    }

    @Test
    void aLateChangeThatHasExpiredIsNeverShown() {
        start(1, 30, false);
        readTo(50);
        put(10, "k", "expired");
        put(40, "j", "present");
        readTo(60);
        assertThat(valuesAt(60)).containsOnly("present");
        assertThat(rig.count(StoreCounters::expired)).isEqualTo(1);
    }

    @Test
    void aLateChangeShowsOnAQuietStream() {
        start(1, TableSettings.FOREVER, false);
        put(45, "k", "x");
        quietFor(0, 45);
        quietFor(1000, 45);
        assertThat(rig.frontier()).isEqualTo(50);
        put(5, "j", "late");
        quietFor(1, 45);
        assertThat(valuesAt(60)).containsOnly("x", "late");
    }

    @Test
    void aQuietStreamRunsOnAtWallSpeedAndOnlyAsFarAsExpiryNeeds() {
        start(1, 100, false);
        put(5, "k", "x");
        delete(5, "gone");
        quietFor(0, 5);
        assertThat(rig.frontier()).isZero();
        quietFor(50, 5);
        assertThat(rig.frontier()).isEqualTo(50);
        rig.restart();
        quietFor(5000, 5);
        assertThat(rig.frontier()).isEqualTo(110);
        assertThat(valuesAt(100)).containsOnly("x");
        assertThat(valuesAt(110)).isEmpty();
    }

    @Test
    void stateStaysFlatUnderRetainWithEverNewKeys() {
        start(1, 100, false);
        for (long time = 0; time < 1000; time++) {
            put(time, "k" + time, "x");
            if (time % 100 == 99) {
                readTo(time);
                assertThat(rig.storedItems()).isLessThan(100 + 210 + 30);
            }
        }
        readTo(2000);
        assertThat(rig.storedItems()).isZero();
    }

    @Test
    void aBacklogIsNeverTakenForQuiet() {
        start(2, 100, false);
        put(500, "k", "x");
        rig.mark(1, READING, 25);
        quietFor(0, 500);
        quietFor(60_000, 500);
        assertThat(rig.frontier()).isEqualTo(20);
    }

    @Test
    void anIdlePartitionStallsNothingButASilentReaderDoes() {
        start(2, TableSettings.FOREVER, false);
        put(5, "k", "x");
        quietFor(0, 5);
        quietFor(100, 5);
        assertThat(rig.frontier()).isEqualTo(INITIAL);
        rig.mark(1, CAUGHT_UP, NO_TIME);
        assertThat(valuesAt(10)).containsOnly("x");
    }

    @Test
    void aTimeInTheFutureWaitsAndExpiresNothing() {
        start(1, 1000, false);
        long now = rig.wall;
        put(now, "k", "x");
        put(now + 1_000_000, "j", "future");
        quietFor(0, now + 1_000_000);
        quietFor(500, now + 1_000_000);
        assertThat(rig.frontier()).isEqualTo(now + 490);
        rig.end();
        assertThat(valuesAt(NEVER)).containsOnly("x");
    }

    @Test
    void byEventTimeAloneAQuietStreamStandsStill() {
        start(1, 100, true);
        put(25, "k", "x");
        quietFor(0, 25);
        quietFor(60_000, 25);
        assertThat(rig.frontier()).isEqualTo(20);
    }

    @Test
    void twoEndpointsWithOneIdFailTheJobThoughNeitherNodeExists() {
        start(1, TableSettings.FOREVER, false);
        BatchBuilder claims = new BatchBuilder(ChangeBatch.CLAIM_WIDTH);
        claims.addValues(List.of(-42L, 1L, NEVER), 1);
        claims.addValues(List.of(-42L, 3L, NEVER), 1);
        ChangeBatch changes = new ChangeBatch(0, rig.builder().build().rows(), claims.build());
        assertThatThrownBy(() -> {
                    rig.send(0, changes);
                    rig.drain();
                })
                .isInstanceOf(IdCollisionException.class);
    }

    @Test
    void aSavepointOfANewerFormatIsRefused() {
        byte[] metadata = MetadataCodec.encode("", MetadataCodec::writeText);
        metadata[Integer.BYTES - 1]++;
        assertThatThrownBy(() -> MetadataCodec.decode(metadata, MetadataCodec::readText))
                .hasMessageContaining("format version 3");
    }

    @Test
    void twoKeysWithOneIdFailTheJob() {
        start(1, TableSettings.FOREVER, false);
        assertThatThrownBy(() -> {
                    for (long check : new long[] {1, 3}) {
                        ChangeBuilder builder = rig.builder();
                        builder.key().setId(-42, check);
                        builder.upsert(5, 0, check);
                        rig.send(0, builder.build());
                    }
                    readTo(10);
                })
                .isInstanceOf(IdCollisionException.class);
    }
}
