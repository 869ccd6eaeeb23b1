package org.flinkcypher.jobs.source.file;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.flinkcypher.jobs.definition.ColumnType;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.cell.Conversion;
import org.flinkcypher.jobs.source.cell.Notation;
import org.flinkcypher.jobs.source.file.ExportLayout.Property;
import org.jspecify.annotations.Nullable;

/** The header of Amazon Neptune's Gremlin load files: {@code ~id,~label,name:String} or {@code ~id,~from,~to,~label,since:Date}. */
final class GremlinHeader {
    private static final List<String> ROLES = List.of("~id", "~label", "~from", "~to");
    private static final Pattern TYPED =
            Pattern.compile("(?is)(?<name>.*(?<!\\\\)):(?<type>[^:]*?)(?:\\((?:single|set)\\))?(?<list>\\[])?");

    private GremlinHeader() {}

    static boolean matches(List<String> headings) {
        return find(headings, "~id") != null || find(headings, "~from") != null;
    }

    static ExportLayout read(CsvFile csv) {
        List<String> headings = csv.columns();
        String from = find(headings, "~from");
        String to = find(headings, "~to");
        if ((from == null) != (to == null)) {
            throw new DefinitionException(csv.file().shown() + ": A file of edges needs both '~from' and '~to'");
        }
        List<Property> properties = headings.stream()
                .filter(heading -> !heading.isEmpty() && !ROLES.contains(heading.toLowerCase(Locale.ROOT)))
                .map(heading -> property(csv, heading))
                .toList();
        String label = find(headings, "~label");
        return new ExportLayout(
                ExportLayout.Flavor.GREMLIN, find(headings, "~id"), label, from, to, label, properties, Map.of());
    }

    private static Property property(CsvFile csv, String heading) {
        if (heading.startsWith("~") || !ExportLayout.written(heading).equals(heading)) {
            throw refusal(csv, heading, "is unknown, or the second of its name");
        }
        Matcher parts = TYPED.matcher(heading);
        boolean typed = parts.matches();
        // Neptune has one temporal type, which may have a time of day.
        String name = typed ? parts.group("type").replaceFirst("(?i)^date$", "datetime") : "string";
        ColumnType scalar =
                ColumnType.parse(name).orElseThrow(() -> refusal(csv, heading, "has a type that cannot be read"));
        ColumnType type = new ColumnType(scalar.scalar(), scalar.list() || (typed && parts.group("list") != null));
        // A spreadsheet that writes decimal commas may have made 12.000 of twelve thousand.
        Notation notation = csv.showsDecimalCommas() && type.type().isNumber()
                ? new ColumnTyper(List.of(csv), (file, column) -> List.of(column)).notation(heading, true)
                : Notation.UNKNOWN;
        return new Property(
                (typed ? parts.group("name") : heading).replace("\\:", ":"),
                heading,
                new Conversion(type, notation, true).under(csv.options()));
    }

    private static DefinitionException refusal(CsvFile csv, String heading, String reason) {
        return new DefinitionException(csv.file().shown() + ": The column "
                + BadDataException.quote(ExportLayout.written(heading)) + " " + reason);
    }

    private static @Nullable String find(List<String> headings, String role) {
        return headings.stream().filter(role::equalsIgnoreCase).findFirst().orElse(null);
    }
}
