package org.flinkcypher.jobs.source.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.core.io.InputStatus;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.Progress;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.graph.change.TableLoaded;
import org.flinkcypher.graph.change.TableSettings;
import org.flinkcypher.jobs.source.Folder;
import org.flinkcypher.jobs.source.GraphInput;
import org.flinkcypher.jobs.source.mapping.BadRecords;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Drives the Flink readers by hand, so that a checkpoint falls exactly where a test wants it. */
@Timeout(120)
class SourceRecoveryTest {
    private static final String FOLLOWED = "nodes: [{label: P, source: {path: in, follow: true}, key: id, time: t}]";

    @TempDir
    Path path;

    private final Collected out = new Collected();

    @Test
    void otherReadersGoOnFromACheckpointWithEachRowOnce() throws IOException {
        FilePlan plan = plan(new Folder(path)
                .with("in/1.csv", rows(0, 10_000))
                .with("in/2.csv", rows(10_000, 20_000))
                .define("nodes: [{label: P, source: in, key: id}]"));
        List<ChunkSplit> saved = new ArrayList<>();
        for (int part = 0; part < plan.size(); part++) {
            ChunkSourceReader before = new ChunkSourceReader(plan, () -> {});
            before.addSplits(List.of(new ChunkSplit(plan.fingerprint(), part, 0)));
            before.pollNext(out);
            saved.addAll(before.snapshotState(1));
            before.close();
        }
        assertThat(out.ids()).isNotEmpty().hasSizeLessThan(20_000);

        ChunkSourceReader after = new ChunkSourceReader(plan, () -> {});
        after.addSplits(ChunkSplit.LIST_FORMAT.deserialize(1, ChunkSplit.LIST_FORMAT.serialize(saved)));
        drain(after);

        assertThat(out.ids().stream().sorted().toList())
                .isEqualTo(LongStream.range(0, 20_000).boxed().toList());
    }

    @Test
    void readsOnlyBetweenItsStartAndItsEnd() {
        ChunkSourceReader reader = new ChunkSourceReader(
                plan(new Folder(path).with("p.csv", rows(0, 3)).define("nodes: [{label: P, source: p.csv, key: id}]")),
                () -> {});
        assertThat(reader.isReading()).isFalse();
        reader.start();
        assertThat(reader.isReading()).isTrue();
        drain(reader);
        assertThat(reader.isReading()).isFalse();
    }

    @Test
    void refusesToGoOnInOtherFiles() {
        Folder folder = new Folder(path).with("in/2.csv", rows(0, 5));
        long before =
                plan(folder.define("nodes: [{label: P, source: in, key: id}]")).fingerprint();
        ChunkSourceReader reader = new ChunkSourceReader(
                plan(folder.with("in/1.csv", rows(5, 9)).define("nodes: [{label: P, source: in, key: id}]")), () -> {});
        reader.addSplits(List.of(new ChunkSplit(before, 0, 2)));

        assertThatThrownBy(() -> reader.pollNext(out)).hasMessageContaining("it now has other files to read");
    }

    @Test
    void announcesTheNodesBeforeTheFirstRelationship() {
        FilePlan plan = plan(new Folder(path)
                .with("e.csv", "id,b\n1,1\n")
                .with("p.csv", rows(0, 3))
                .define("""
                relationships: [{type: R, source: e.csv, from: {label: P, column: id}, to: {label: P, column: b}}]
                nodes: [{label: P, source: p.csv, key: id}]
                """));
        ChunkSourceReader reader = new ChunkSourceReader(plan, () -> {});
        assertThat(reader.pollNext(out)).isEqualTo(InputStatus.NOTHING_AVAILABLE);
        reader.addSplits(List.of(new ChunkSplit(plan.fingerprint(), 0, 0), new ChunkSplit(plan.fingerprint(), 1, 0)));
        drain(reader);

        assertThat(out.messages)
                .map(message -> message instanceof ChangeBatch batch ? (Object) batch.table() : message)
                .containsExactly(0, new TableLoaded(0), 1);
    }

    @Test
    void aFollowedFolderHoldsTheClockBehindItsBacklogAndRestores() throws Exception {
        Folder folder = new Folder(path).with("in/1.csv", "id,t\n1,500\n").with("in/2.csv", "id,t\n2,100\n");
        FolderReader reader = follow(folder, List.of(FolderState.FRESH));
        pollUntil(reader, () -> out.marks().contains("CAUGHT_UP 500"));
        assertThat(out.ids()).containsExactly(1L, 2L);
        assertThat(out.marks()).containsExactly("READING 500", "CAUGHT_UP 500");

        folder.with(
                "in/0.csv",
                "t,id\n"
                        + LongStream.range(3, 9000)
                                .mapToObj(id -> "900," + id + "\n")
                                .collect(Collectors.joining()));
        pollUntil(reader, () -> out.ids().size() > 2);
        assertThat(out.marks()).doesNotContain("READING 900");
        FolderState saved = checkpoint(reader);
        reader.close();

        FolderReader restored = follow(folder, List.of(saved));
        pollUntil(restored, () -> out.marks().contains("CAUGHT_UP 900"));
        assertThat(out.ids()).isEqualTo(LongStream.range(1, 9000).boxed().toList());
        assertThat(out.marks()).endsWith("READING 900", "CAUGHT_UP 900");

        folder.with("in/1.csv", "id,t\n7,500\n9001,1000\n");
        assertThatThrownBy(() -> pollUntil(restored, () -> false))
                .hasMessageContaining("1.csv: The file has changed since it was read");
    }

    @Test
    void aFollowedFileMayBeTouchedButNotReplacedByOneOfItsSize() throws Exception {
        Folder folder = new Folder(path).with("in/1.csv", "id,t\n1,100\n");
        FolderReader first = follow(folder, List.of(FolderState.FRESH));
        pollUntil(first, () -> out.marks().contains("CAUGHT_UP 100"));
        FolderState saved = checkpoint(first);

        Files.setLastModifiedTime(path.resolve("in/1.csv"), FileTime.fromMillis(1000));
        FolderReader restored = follow(folder.with("in/2.csv", "id,t\n2,200\n"), List.of(saved));
        pollUntil(restored, () -> out.marks().contains("CAUGHT_UP 200"));
        assertThat(out.ids()).containsExactly(1L, 2L);

        folder.with("in/1.csv", "id,t\n3,100\n");
        assertThatThrownBy(() -> pollUntil(restored, () -> false))
                .hasMessageContaining("1.csv: The file has changed since it was read");
    }

    @Test
    void filesThatKeepComingDoNotStallTheClock() throws Exception {
        Folder folder = new Folder(path).with("in/0.csv", "id,t\n0,0\n");
        FolderReader reader = follow(folder, List.of(FolderState.FRESH));
        int[] files = {0};
        pollUntil(reader, () -> {
            files[0]++;
            folder.with("in/" + files[0] + ".csv", "id,t\n" + files[0] + "," + files[0] + "\n");
            return out.marks().size() > 1;
        });

        assertThat(out.marks()).allMatch(mark -> mark.startsWith("READING"));
    }

    private FolderReader follow(Folder folder, List<FolderState> state) {
        GraphInput input = folder.define(FOLLOWED);
        FolderReader reader = new FolderReader(
                ((FolderSource) input.graph().sources().get(0)).followed(request(input)), () -> {}, System::nanoTime);
        reader.addSplits(state);
        return reader;
    }

    private void pollUntil(FolderReader reader, BooleanSupplier done) throws Exception {
        while (!done.getAsBoolean()) {
            if (reader.pollNext(out) == InputStatus.NOTHING_AVAILABLE) {
                reader.isAvailable().get();
            }
        }
    }

    private void drain(ChunkSourceReader reader) {
        reader.notifyNoMoreSplits();
        InputStatus status = InputStatus.MORE_AVAILABLE;
        while (status != InputStatus.END_OF_INPUT) {
            status = reader.pollNext(out);
        }
    }

    private static String rows(int from, int to) {
        return LongStream.range(from, to).mapToObj(id -> id + "\n").collect(Collectors.joining("", "id\n", ""));
    }

    private static FilePlan plan(GraphInput input) {
        return new FilePlan(
                request(input), ((FilesSource) input.graph().sources().get(0)).files(), BadRecords.FAIL);
    }

    static FolderState checkpoint(FolderReader reader) throws IOException {
        return FolderState.FORMAT.deserialize(
                FolderState.FORMAT.getVersion(),
                FolderState.FORMAT.serialize(reader.snapshotState(1).get(0)));
    }

    private static SourceRequest request(GraphInput input) {
        return request(input, List.of(Field.property("id")));
    }

    static SourceRequest request(GraphInput input, List<Field> fields) {
        Map<String, SourceRequest.Table> tables = new LinkedHashMap<>();
        input.schema()
                .tables()
                .forEach(table -> tables.put(
                        table.name(),
                        new SourceRequest.Table(
                                tables.size(),
                                0,
                                new TableProjection(table.name(), fields),
                                input.graph().settings().getOrDefault(table.name(), TableSettings.KEYED))));
        return new SourceRequest(input.schema(), false, tables);
    }

    static final class Collected implements ReaderOutput<SourceMessage> {
        final List<SourceMessage> messages = new ArrayList<>();

        List<Long> ids() {
            List<Long> ids = new ArrayList<>();
            for (SourceMessage message : messages) {
                for (int row = 0;
                        message instanceof ChangeBatch batch
                                && row < batch.rows().size();
                        row++) {
                    ids.add((Long) batch.rows().column(ChangeBatch.FIRST_VALUE).get(row));
                }
            }
            return ids;
        }

        List<String> marks() {
            return messages.stream()
                    .filter(Progress.class::isInstance)
                    .map(message -> ((Progress) message).state() + " " + ((Progress) message).eventTime())
                    .distinct()
                    .toList();
        }

        @Override
        public void collect(SourceMessage message) {
            messages.add(message);
        }

        @Override
        public void collect(SourceMessage message, long timestamp) {
            messages.add(message);
        }

        @Override
        public SourceOutput<SourceMessage> createOutputForSplit(String split) {
            return this;
        }

        @Override
        public void emitWatermark(Watermark watermark) {}

        @Override
        public void markIdle() {}

        @Override
        public void markActive() {}

        @Override
        public void releaseOutputForSplit(String split) {}
    }
}
