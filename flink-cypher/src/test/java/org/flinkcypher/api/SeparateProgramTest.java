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

/** A user's program compiles and runs with the library, its declared dependencies, and Flink without its table API. */
@Timeout(300)
class SeparateProgramTest {
    private static final Splitter ENTRIES = Splitter.on(File.pathSeparatorChar).trimResults();
    private static final String PROGRAM = """
            import java.time.Duration;
            import org.apache.flink.api.common.typeinfo.Types;
            import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
            import org.apache.flink.types.Row;
            import org.flinkcypher.api.*;

            public class Reach {
                public static void main(String[] arguments) throws Exception {
                    var env = StreamExecutionEnvironment.getExecutionEnvironment().setParallelism(1);
                    env.enableCheckpointing(1000);
                    var follows = env.fromData(
                            Types.ROW_NAMED(new String[] {"src", "dst"}, Types.INT, Types.INT), Row.of(1, 2), Row.of(2, 3));
                    CypherGraph.of(Elements.relationships("FOLLOWS", follows).from("P", "src").to("P", "dst"))
                            .run("reach", "MATCH (a)-->()-->(c) RETURN a.id, c.id", JobOptions.continuous(Duration.ofSeconds(1)))
                            .print();
                    env.execute();
                }
            }
            """;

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
        Path out = folder.resolve("out");
        Path err = folder.resolve("err");

        Process java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.io.tmpdir=" + folder,
                        "-cp",
                        String.join(File.pathSeparator, classpath),
                        Files.writeString(folder.resolve("Reach.java"), PROGRAM).toString())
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
