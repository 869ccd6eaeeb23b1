package org.flinkcypher.benchmark.process;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * One build of Flink Cypher.
 *
 * @param command its launcher
 * @param classPath its library, with the benchmark's probes
 * @param jvmOptions further ones for its command line, such as those of a profiler
 */
public record Product(Path command, String classPath, List<String> jvmOptions) {
    private static final String OWN_CLASS_PATH = System.getProperty("java.class.path");

    /** The checkout that this benchmark was built from. */
    public static Product checkout(Path root, List<String> jvmOptions) {
        return new Product(root.resolve("jobs/bin/flink-cypher"), OWN_CLASS_PATH, jvmOptions);
    }

    /** Another checkout, or an unpacked archive. */
    public static Product release(Path command) throws IOException {
        Path home = command.toRealPath().resolveSibling("..").normalize();
        Path jars = home.resolve(Files.exists(home.resolve("pom.xml")) ? "target/lib" : "lib");
        String probes =
                Splitter.on(File.pathSeparator).splitToList(OWN_CLASS_PATH).get(0);
        return new Product(command.toAbsolutePath(), jars.resolve("*") + File.pathSeparator + probes, List.of());
    }
}
