package org.flinkcypher.jobs.source.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.util.function.ThrowingRunnable;
import org.flinkcypher.jobs.definition.Paths;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemovedFilesTest {
    @Test
    void aFileThatGoesDuringAListingIsListedAsItWasOrNotAtAll(@TempDir Path folder) throws IOException {
        for (int i = 0; i < 1000; i++) {
            Files.writeString(folder.resolve(i + ".csv"), "id");
        }
        CompletableFuture<Void> removed = CompletableFuture.runAsync(ThrowingRunnable.unchecked(() -> {
            for (int i = 0; i < 1000; i++) {
                Files.delete(folder.resolve(i + ".csv"));
            }
        }));
        do {
            assertThat(FileListing.list(Paths.of(folder.toString())))
                    .allMatch(file -> file.size() == 2 && file.modified() > 0);
        } while (!removed.isDone());
        removed.join();
    }
}
