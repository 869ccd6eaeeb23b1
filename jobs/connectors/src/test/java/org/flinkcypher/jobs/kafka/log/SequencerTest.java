package org.flinkcypher.jobs.kafka.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.Hole;
import org.flinkcypher.graph.change.LogPosition;
import org.flinkcypher.graph.change.Progress;
import org.flinkcypher.jobs.kafka.format.Stamp;
import org.flinkcypher.jobs.kafka.format.Stamp.Phase;
import org.flinkcypher.jobs.kafka.format.TransactionEnd;
import org.flinkcypher.jobs.kafka.log.SimulatedTopics.Change;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SequencerTest {
    private SimulatedTopics topics;

    private void create(int endPartitions, long through) {
        topics = new SimulatedTopics(1, endPartitions, through, new Random(1));
    }

    private void change(int table, int key, long time, long transaction, int number) {
        Stamp stamp = new Stamp(
                "db",
                SimulatedTopics.TABLES.get(table),
                time,
                new LogPosition(transaction, key),
                true,
                "t" + transaction,
                number,
                Phase.STREAMED);
        topics.send(new Change(table, key, key, stamp), topics.now, topics.now);
    }

    private void end(long transaction, long time, long ofA, long ofB) {
        Map<String, Long> counts = new HashMap<>(Map.of("public.a", ofA, "public.b", ofB));
        counts.values().remove(0L);
        topics.send(new TransactionEnd("t" + transaction, time, counts), topics.now, topics.now);
    }

    private void read(int table, int key, Phase phase) {
        Stamp stamp = Stamp.ofInitialRead("db", SimulatedTopics.TABLES.get(table), 100 + key, phase);
        topics.send(new Change(table, key, key, stamp), topics.now, topics.now);
    }

    private List<String> committed() {
        return topics.emitted.stream()
                .map(each -> each.change().key() + "@" + each.time())
                .toList();
    }

    @Test
    void aTransactionTooLargeToWaitIsDatedByItsCommit() throws IOException {
        create(1, Snapshots.NEVER);
        IntStream.range(0, 10_000).forEach(key -> change(0, key, 5, 1, key + 1));
        end(1, 9, 10_000, 1);
        topics.start();
        topics.runFor(60_000);
        assertThat(topics.sequencer().checkpoint().open()).isNotNull();
        topics.restart();
        topics.runFor(60_000);
        assertThat(topics.emitted).isEmpty();
        assertThat(topics.sequencer().progress(topics.now).state()).isEqualTo(Progress.State.READING);
        change(1, 10_000, 7, 1, 1);
        topics.runFor(250);
        assertThat(topics.emitted).hasSize(10_001).allMatch(each -> each.time() == 9);
        assertThat(topics.commits).containsExactly(10_001);
    }

    @Test
    void aBatchJobAbandonsALargeTransactionThatIsNotWhole() {
        create(1, 1000);
        change(0, 1, 1, 1, 1);
        end(1, 1, 1, 0);
        IntStream.range(0, 10_000).forEach(key -> change(0, key, 5, 2, key + 1));
        end(2, 5, 10_000, 1);
        topics.start();
        topics.runFor(5000);
        assertThat(topics.sequencer().isFinished()).isTrue();
        assertThat(committed()).containsExactly("1@1");
    }

    @Test
    void anInitialReadIsWholeHoweverLongItStallsInsideATable() {
        create(0, Snapshots.NEVER);
        read(0, 1, Phase.READ_FIRST_OF_TABLE);
        read(0, 2, Phase.READ_LAST_OF_TABLE);
        topics.start();
        topics.runFor(20_000);
        read(1, 3, Phase.READ_FIRST_OF_TABLE);
        topics.runFor(600_000);
        assertThat(committed()).isEmpty();
        read(1, 4, Phase.READ_LAST_OF_TABLE);
        topics.runFor(6000);
        assertThat(committed()).containsExactlyInAnyOrder("1@104", "2@104", "3@104", "4@104");
    }

    @ParameterizedTest
    @CsvSource({
        "READ_FIRST, READ_FIRST_OF_TABLE READ_LAST",
        "READ_FIRST, READ_LAST_OF_TABLE",
        "READ_FIRST READ_MORE, READ_MORE READ_LAST",
        "READ_MORE, READ_LAST"
    })
    void anInitialReadEndsThoughItsFirstTableHasNoLastRow(String ofFirst, String ofSecond) {
        create(1, Snapshots.NEVER);
        List<String> tables = List.of(ofFirst, ofSecond);
        int rows = 0;
        for (int table = 0; table < tables.size(); table++) {
            for (String mark : Splitter.on(' ').split(tables.get(table))) {
                read(table, ++rows, Phase.valueOf(mark));
            }
        }
        topics.start();
        topics.runFor(6000);
        assertThat(committed()).hasSize(rows);
    }

    @Test
    void aLargeInitialReadAwaitsTheRestOfATableAcrossARestart() throws IOException {
        create(0, Snapshots.NEVER);
        read(0, 0, Phase.READ_FIRST);
        IntStream.range(1, 5000).forEach(key -> read(0, key, Phase.READ_MORE));
        topics.start();
        topics.runFor(1000);
        topics.restart();
        read(1, 5000, Phase.READ_FIRST_OF_TABLE);
        read(1, 5001, Phase.READ_LAST);
        topics.runFor(120_000);
        assertThat(committed()).isEmpty();
        read(0, 5002, Phase.READ_LAST_OF_TABLE);
        topics.runFor(6000);
        assertThat(committed()).hasSize(5003);
    }

    @Test
    void aCommitDuringTheInitialReadEndsItAndFollowsIt() {
        create(1, Snapshots.NEVER);
        read(0, 1, Phase.READ_MORE);
        topics.start();
        topics.runFor(600_000);
        assertThat(committed()).isEmpty();
        change(1, 2, 50, 1, 1);
        end(1, 50, 0, 1);
        topics.runFor(500);
        assertThat(committed()).containsExactly("1@101", "2@101");
    }

    @Test
    void withoutMetadataAHeartbeatOrSilenceEndsATransaction() {
        create(0, Snapshots.NEVER);
        topics.start();
        change(0, 1, 10, 1, 0);
        topics.runFor(4500);
        assertThat(committed()).isEmpty();
        topics.runFor(1000);
        change(0, 2, 20, 2, 0);
        topics.runFor(1000);
        topics.sequencer().noteHeartbeat("db", topics.now, topics.now);
        assertThat(committed()).containsExactly("1@10");
        topics.runFor(1250);
        assertThat(committed()).containsExactly("1@10", "2@20");
    }

    @Test
    void positionsThatBeginAnewAreAnotherLogAndNoRepeat() {
        create(0, Snapshots.NEVER);
        change(0, 1, 10, 900, 0);
        change(1, 2, 20, 901, 0);
        change(0, 3, 30, 1, 0);
        change(1, 4, 40, 2, 0);
        topics.start();
        topics.runFor(6000);
        assertThat(committed()).containsExactly("1@10", "2@20", "3@30", "4@40");
        assertThat(topics.emitted).extracting(each -> each.entry().log()).containsExactly(0, 0, 1, 1);
    }

    @Test
    void aTransactionWhoseEndWasLostHoldsUpNoOther() {
        create(1, Snapshots.NEVER);
        change(0, 1, 10, 1, 1);
        change(0, 2, 20, 2, 1);
        end(2, 20, 1, 0);
        topics.start();
        topics.runFor(6000);
        assertThat(committed()).containsExactly("1@20", "2@20");
    }

    @Test
    void changesThatNeverComeAreNamed() {
        create(1, Snapshots.NEVER);
        change(0, 1, 10, 1, 1);
        end(1, 10, 1, 1);
        change(0, 2, 20, 2, 1);
        topics.start();
        topics.runFor(290_000);
        assertThatThrownBy(() -> topics.runFor(20_000))
                .hasMessageContainingAll("t1 lacks changes of public.b", "'transactions: none'");
    }

    @Test
    void compactedHistoryIsShownOnlyAsAWhole() {
        create(1, Snapshots.NEVER);
        change(1, 2, 10, 1, 1);
        end(1, 10, 1, 1);
        change(0, 1, 20, 2, 1);
        end(2, 20, 1, 0);
        topics.start();
        topics.lane(0).noteGap(true);
        topics.pass(10, 1);
        assertThat(topics.sequencer().progress(topics.now).eventTime()).isEqualTo(Progress.NO_TIME);
        topics.runFor(6000);
        assertThat(committed()).containsExactly("2@10", "1@20");
        assertThat(topics.holes).containsExactly(new Hole(20));
    }
}
