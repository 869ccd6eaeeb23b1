package org.flinkcypher.jobs.source.file;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.flinkcypher.ir.Type;
import org.flinkcypher.jobs.definition.ColumnType;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.cell.Conversion;
import org.flinkcypher.jobs.source.file.ExportLayout.Property;
import org.jspecify.annotations.Nullable;

/**
 * The header of {@code apoc.export.csv.all}: {@code _id,_labels,name,_start,_end,_type,since}. With {@code useTypes} it is
 * {@code _id:id,_labels:label,age:long}, where text, lists and temporal values have no type.
 */
final class ApocHeader {
    private static final List<String> ROLES = List.of("_id", "_labels", "_start", "_end", "_type");

    private ApocHeader() {}

    static boolean matches(List<String> headings) {
        return ROLES.stream().allMatch(role -> find(headings, role) != null);
    }

    /** Takes a pass over the file, to find the types that the header does not give. */
    static ExportLayout read(CsvFile csv) {
        List<String> headings = csv.columns();
        List<String> roles = ROLES.stream()
                .map(role -> Objects.requireNonNull(find(headings, role)))
                .toList();
        boolean hasTypes = roles.get(0).contains(":");
        List<String> others = headings.stream()
                .filter(heading -> !heading.isEmpty() && !roles.contains(heading))
                .toList();
        ColumnTyper typer = new ColumnTyper(List.of(csv), (file, heading) -> List.of(heading));
        Map<String, StrayValue> strayByHeading = typer.strays(others);
        List<Property> properties = new ArrayList<>();
        Map<String, StrayValue> strays = new HashMap<>();
        for (String heading : others) {
            String written = ExportLayout.written(heading);
            int colon = hasTypes ? written.lastIndexOf(':') : -1;
            String name = colon < 0 ? written : written.substring(0, colon);
            Optional<ColumnType> declared = ColumnType.parse(colon < 0 ? "" : written.substring(colon + 1))
                    .filter(type -> !type.list());
            ColumnProfile profile = typer.profile(heading);
            if (declared.isPresent()) {
                properties.add(new Property(name, heading, Conversion.declared(declared.get())));
            } else if (profile.isText() && holdsLists(csv, heading)) {
                properties.add(new Property(name, heading, null));
            } else {
                properties.add(new Property(name, heading, inferred(profile, hasTypes)));
                Optional.ofNullable(strayByHeading.getOrDefault(heading, profile.doubt()))
                        .ifPresent(stray -> strays.put(name, stray));
            }
        }
        return new ExportLayout(
                ExportLayout.Flavor.APOC,
                roles.get(0),
                roles.get(1),
                roles.get(2),
                roles.get(3),
                roles.get(4),
                properties,
                strays);
    }

    /** APOC writes numbers and dates in one way only, so what could be read in two was text. */
    private static Conversion inferred(ColumnProfile profile, boolean hasTypes) {
        ColumnType type = profile.isDoubtful() ? null : profile.conversion().type();
        return type == null || (hasTypes && !type.type().equals(Type.TEMPORAL))
                ? Conversion.declared(ColumnType.of(ColumnType.Scalar.STRING))
                : profile.conversion();
    }

    private static boolean holdsLists(CsvFile csv, String heading) {
        return FileScan.all(
                csv, List.of(heading), (row, reader) -> row.get(0) == null || isList(String.valueOf(row.get(0))));
    }

    private static boolean isList(String text) {
        try {
            return text.startsWith("[")
                    && JsonValueReader.parse(text.getBytes(StandardCharsets.UTF_8), BadDataException::new) != null;
        } catch (BadDataException notJson) {
            return false;
        }
    }

    private static @Nullable String find(List<String> headings, String role) {
        return headings.stream()
                .filter(heading -> heading.matches("(?i)" + role + "(:id|:label)?"))
                .findFirst()
                .orElse(null);
    }
}
