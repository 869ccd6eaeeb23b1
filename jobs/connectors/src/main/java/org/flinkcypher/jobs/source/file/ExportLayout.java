package org.flinkcypher.jobs.source.file;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.flinkcypher.jobs.source.cell.Conversion;
import org.jspecify.annotations.Nullable;

/**
 * What the columns of an {@link ExportCsv} are. A heading is null where the file has no such column.
 *
 * @param strays by property, the value that has made its column text
 */
public record ExportLayout(
        Flavor flavor,
        @Nullable String id,
        @Nullable String labels,
        @Nullable String start,
        @Nullable String end,
        @Nullable String type,
        List<Property> properties,
        Map<String, StrayValue> strays)
        implements Serializable {
    public enum Flavor {
        APOC,
        GREMLIN
    }

    /** @param conversion null for a list that is written as JSON */
    public record Property(
            String name, String heading, @Nullable Conversion conversion) implements Serializable {}

    public static Optional<Flavor> flavorOf(List<String> headings) {
        if (ApocHeader.matches(headings)) {
            return Optional.of(Flavor.APOC);
        }
        return GremlinHeader.matches(headings) ? Optional.of(Flavor.GREMLIN) : Optional.empty();
    }

    /** A heading as the file has it, without the position that tells it from an earlier one of its name. */
    static String written(String heading) {
        return heading.replaceFirst(CsvLayoutFinder.REPEATED + "\\d+$", "");
    }
}
