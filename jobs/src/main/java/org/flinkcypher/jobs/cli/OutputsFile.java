package org.flinkcypher.jobs.cli;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import org.flinkcypher.jobs.definition.Setting;
import org.flinkcypher.jobs.definition.Yaml;
import org.flinkcypher.jobs.output.OutputChoice;
import org.flinkcypher.jobs.output.UsageException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code --outputs}: a YAML file that gives queries outputs of their own. */
final class OutputsFile {
    @Option(
            names = "--outputs",
            paramLabel = "FILE",
            description =
                    "YAML that lists, under a query's name, the outputs that it has. In watch they replace --out.")
    @Nullable
    Path file;

    /** @param format null where the common one applies */
    record Listed(OutputChoice choice, @Nullable Format format, boolean append) {}

    /** For {@code watch}, whose outputs are folders and addresses. */
    ListMultimap<String, Listed> places(Collection<String> queries) {
        return read(queries, "out", "format");
    }

    /** For {@code serve}, whose outputs are topics of one cluster. */
    ListMultimap<String, Listed> topics(Collection<String> queries) {
        return read(queries, "topic", "append");
    }

    private ListMultimap<String, Listed> read(Collection<String> queries, String place, String ownKey) {
        ListMultimap<String, Listed> outputs =
                MultimapBuilder.linkedHashKeys().arrayListValues().build();
        if (file == null) {
            return outputs;
        }
        Setting all = Yaml.parse(file.toString(), TextFiles.read(file, "outputs file"));
        all.allow(queries.toArray(String[]::new));
        all.entries()
                .forEach((query, listed) -> listed.items().forEach(output -> {
                    output.allow(place, "key", "alert", "clears", ownKey);
                    try {
                        outputs.put(
                                query,
                                new Listed(
                                        new OutputChoice(
                                                output.get(place).text(),
                                                columns(output, "key"),
                                                columns(output, "alert"),
                                                flag(output, "clears")),
                                        output.find("format")
                                                .map(format -> format.choice(Format.class))
                                                .orElse(null),
                                        flag(output, "append")));
                    } catch (UsageException contradiction) {
                        throw output.wrong(String.valueOf(contradiction.getMessage()));
                    }
                }));
        return outputs;
    }

    private static List<String> columns(Setting output, String key) {
        return output.find(key).map(Setting::texts).orElse(List.of());
    }

    private static boolean flag(Setting output, String key) {
        return output.find(key).map(Setting::flag).orElse(false);
    }
}
