package org.flinkcypher.jobs.kafka;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The jars that a Flink distribution has in {@code lib/}. Everything else must come from the job's jar. */
enum Flink {
    /** The one that the project is built with. */
    NEWEST,
    /** The one that the module {@code other-flink} has gathered. */
    OTHER;

    private static final Pattern DISTRIBUTION = Pattern.compile("(flink-(?!cypher|connector-kafka)|frocksdbjni|forstjni"
            + "|slf4j-|commons-(cli|codec|collections|compress|io|lang3|math3|text)-|kryo|minlog|reflectasm|objenesis"
            + "|RoaringBitmap|snakeyaml-engine|javassist|snappy-java|lz4-java|async-profiler|jsr305).*\\.jar");

    /** The profile {@code other-flink} adds the other. */
    static List<Flink> underTest() {
        return Boolean.getBoolean("otherFlink") ? List.of(values()) : List.of(NEWEST);
    }

    String classpath() {
        return this == OTHER
                ? Path.of("other-flink/target/lib").toAbsolutePath() + File.separator + "*"
                : Arrays.stream(ChildJvm.TEST_CLASSPATH.split(File.pathSeparator))
                        .filter(entry ->
                                DISTRIBUTION.matcher(new File(entry).getName()).matches())
                        .collect(Collectors.joining(File.pathSeparator));
    }
}
