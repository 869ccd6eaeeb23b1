package org.flinkcypher.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** What a bash script has written to standard output and standard error, in one, and how it ended. */
record Script(int status, String output) {
    private static final int PATIENCE_MINUTES = 5;

    static Script run(Path directory, Map<String, String> environment, String script)
            throws IOException, InterruptedException {
        Path file = Files.createTempFile("script", ".sh");
        Path output = Files.createTempFile("script", ".out");
        Files.writeString(file, script);
        ProcessBuilder bash = new ProcessBuilder("bash", "-o", "pipefail", file.toString())
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        bash.environment().remove("JAVA_TOOL_OPTIONS");
        bash.environment().putAll(environment);
        Process process = bash.start();
        try {
            process.getOutputStream().close();
            assertThat(process.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES))
                    .as("%s has ended", script)
                    .isTrue();
            return new Script(process.exitValue(), Files.readString(output));
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
            Files.delete(file);
            Files.delete(output);
        }
    }
}
