package org.flinkcypher.jobs.output.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.flinkcypher.jobs.output.history.OutputRecord;
import org.flinkcypher.jobs.output.history.OutputRecord.Contents;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderOutputTest {
    @TempDir
    Path path;

    private OutputFiles folder() {
        return new OutputFiles(org.apache.flink.core.fs.Path.fromLocalFile(path.toFile()));
    }

    private FolderOutput writer() {
        return new FolderOutput(folder(), PartName.newRun(), false);
    }

    private String stage(int subtask, String text) throws IOException {
        String name = PartName.hidden(1, subtask, PartName.newRun(), "jsonl").fileName();
        Files.writeString(path.resolve(name), text);
        return name;
    }

    private static OutputRecord at(String position) {
        return new OutputRecord(Contents.WRITTEN, position, "job", 1, 0, "");
    }

    private List<String> visible() throws IOException {
        List<String> texts = new ArrayList<>();
        for (PartName part : folder().parts()) {
            if (!part.isHidden()) {
                texts.add(Files.readString(path.resolve(part.fileName())));
            }
        }
        return texts;
    }

    @Test
    void theNextWriterFinishesACommitThatWasCutShortAndRemovesOtherHiddenFiles() throws IOException {
        FolderOutput crashed = writer();
        crashed.claim(OutputRecord.NOTHING, OutputRecord.NOTHING, List.of(), 0);
        List<String> staged = List.of(stage(0, "a"), stage(1, "b"));
        crashed.commit(OutputRecord.NOTHING, at("first"), staged);
        folder().rename(folder().parts().get(1).fileName(), staged.get(1));
        stage(0, "after the checkpoint");

        FolderOutput next = writer();
        assertThat(next.look()).isEqualTo(at("first"));
        assertThat(next.claim(at("first"), at("first"), List.of(), 1)).isTrue();

        assertThat(visible()).containsExactly("a", "b");
        assertThat(folder().parts()).hasSize(2);
        assertThat(path.resolve(RecordFiles.FOLDER).toFile().list()).hasSize(2);
    }

    @Test
    void onlyHiddenFilesThatTheFirstReleaseStillOwesKeepItsFolderFromBeingAdopted() throws IOException {
        Files.createFile(path.resolve("part-0000000002-00000-0123abcd.jsonl"));
        Files.createFile(path.resolve(PartName.hidden(2, 0, "dead0000", "jsonl").fileName()));
        Files.createFile(path.resolve(PartName.hidden(4, 0, "0123abcd", "jsonl").fileName()));

        assertThatNoException().isThrownBy(() -> writer().requireEndsAt(3, 0));
        assertThatThrownBy(() -> writer().requireEndsAt(4, 0)).hasMessageContaining("has not committed");

        Files.createFile(path.resolve(PartName.hidden(2, 1, "0123abcd", "jsonl").fileName()));
        assertThatThrownBy(() -> writer().requireEndsAt(3, 0)).hasMessageContaining("has not committed");
    }

    @Test
    void aClaimThatComesTooLateLeavesTheWriterAlone() throws IOException {
        FolderOutput running = writer();
        running.claim(OutputRecord.NOTHING, OutputRecord.NOTHING, List.of(), 0);
        running.commit(OutputRecord.NOTHING, at("first"), List.of(stage(0, "a")));

        assertThat(writer().claim(OutputRecord.NOTHING, OutputRecord.NOTHING, List.of(), 0))
                .isFalse();

        assertThat(running.commit(at("first"), at("second"), List.of(stage(0, "b"))))
                .isTrue();
        assertThat(visible()).containsExactly("a", "b");
    }

    /** Each writer adds the number after the one that it finds, so a lost race would show as a gap or a repeat. */
    @RepeatedTest(3)
    void writersThatRaceKeepOneHistory() throws Exception {
        Callable<Void> racer = () -> {
            for (int round = 0; round < 40; round++) {
                try {
                    addNextNumber();
                } catch (IOException lostRace) {
                    assertThat(lostRace).hasMessageContaining("rename");
                }
            }
            return null;
        };
        ExecutorService threads = Executors.newFixedThreadPool(3);
        try {
            for (Future<Void> done : threads.invokeAll(List.of(racer, racer, racer))) {
                done.get();
            }
        } finally {
            threads.shutdown();
        }
        addNextNumber();

        int last = Integer.parseInt(writer().look().position());
        assertThat(visible())
                .isEqualTo(IntStream.rangeClosed(1, last)
                        .mapToObj(Integer::toString)
                        .toList());
    }

    private void addNextNumber() throws IOException {
        FolderOutput writer = writer();
        OutputRecord found = writer.look();
        assertThat(found.contents()).isIn(Contents.NOTHING, Contents.WRITTEN);
        String next = Integer.toString(found.position().isEmpty() ? 1 : Integer.parseInt(found.position()) + 1);
        if (writer.claim(found, found, List.of(), 1)) {
            writer.commit(found, at(next), List.of(stage(0, next)));
        }
    }
}
