package org.flinkcypher.jobs.cli;

import com.google.common.io.MoreFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.flinkcypher.jobs.output.UsageException;
import picocli.CommandLine.Option;

/** The queries that a command takes from files. */
final class QueryFilesOption {
    @Option(
            names = {"-f", "--file"},
            arity = "1..*",
            paramLabel = "FILE",
            description = "A query, named after its file. Several run in one job that reads the graph once.")
    List<Path> files = new ArrayList<>();

    /** Each query's text by its name, in the order of the files. */
    Map<String, String> read() {
        Map<String, String> queries = new LinkedHashMap<>();
        for (Path file : files) {
            String text = TextFiles.read(file, "query file");
            String name = MoreFiles.getNameWithoutExtension(file);
            if (name.isEmpty() || name.startsWith(".")) {
                throw new UsageException(file + ": a query is named after its file, which must not start with a dot.");
            }
            if (queries.put(name, text) != null) {
                throw new UsageException("Two queries are named " + name + ". Rename one of their files.");
            }
        }
        return queries;
    }
}
