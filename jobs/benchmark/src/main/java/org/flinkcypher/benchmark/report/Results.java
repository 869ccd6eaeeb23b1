package org.flinkcypher.benchmark.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.flinkcypher.benchmark.data.Answer;

/** A folder with one file of samples a suite, which every run adds to. */
public record Results(Path folder) {
    public void add(String suite, Sample sample) throws IOException {
        Files.createDirectories(folder);
        Files.writeString(
                file(suite),
                Answer.JSON.writeValueAsString(sample) + "\n",
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
    }

    public void clear(String suite) throws IOException {
        Files.deleteIfExists(file(suite));
    }

    /** The samples of the latest setting. Of our own, each row keeps those of the build that ran it last. */
    public List<Sample> current(String suite) throws IOException {
        List<Sample> samples = new ArrayList<>();
        for (String line : Files.exists(file(suite)) ? Files.readAllLines(file(suite)) : List.<String>of()) {
            samples.add(Answer.JSON.readValue(line, Sample.class));
        }
        if (samples.isEmpty()) {
            return samples;
        }
        String setting = samples.get(samples.size() - 1).setting();
        samples.removeIf(sample -> !sample.setting().equals(setting));
        Map<String, String> builds = new HashMap<>();
        for (Sample sample : samples) {
            if (sample.engine().equals(Sample.OURS)) {
                builds.put(sample.row(), sample.build());
            }
        }
        samples.removeIf(
                sample -> sample.engine().equals(Sample.OURS) && !sample.build().equals(builds.get(sample.row())));
        return samples;
    }

    private Path file(String suite) {
        return folder.resolve(suite + ".jsonl");
    }
}
