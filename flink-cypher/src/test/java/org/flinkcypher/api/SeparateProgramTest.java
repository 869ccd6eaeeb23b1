package org.flinkcypher.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The manual's first program compiles and runs with the library, its declared dependencies, and Flink without its table API. */
@Timeout(300)
class SeparateProgramTest {
    private static final Splitter ENTRIES = Splitter.on(File.pathSeparatorChar).trimResults();

    @Test
    void runsAQuery(@TempDir Path folder) throws Exception {
        List<String> classpath = new ArrayList<>(List.of("target/classes"));
        ENTRIES.splitToStream(Files.readString(Path.of("target/declared.classpath")))
                .filter(entry -> !new File(entry).getName().startsWith("flink-table-"))
                .forEach(classpath::add);
        // A program that starts its own cluster adds flink-clients, which brings the other two.
        ENTRIES.splitToStream(System.getProperty("java.class.path"))
                .filter(entry -> new File(entry).getName().matches("(flink-clients|flink-datastream|commons-cli)-.*"))
                .forEach(classpath::add);
        String program =
                Files.readString(Path.of("../docs/java-api.md")).replaceFirst("(?s).*?```java\n(.*?)```.*", "$1");
        Path out = folder.resolve("out");
        Path err = folder.resolve("err");

        Process java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.io.tmpdir=" + folder,
                        "-cp",
                        String.join(File.pathSeparator, classpath),
                        Files.writeString(folder.resolve("Reach.java"), program).toString())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        try {
            assertThat(java.waitFor()).as(Files.readString(err)).isZero();
        } finally {
            java.destroyForcibly();
        }

        assertThat(Files.readAllLines(out)).containsExactly("+I[1, 3]");
    }
}
