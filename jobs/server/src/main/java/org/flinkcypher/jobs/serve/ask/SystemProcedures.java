package org.flinkcypher.jobs.serve.ask;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What Neo4j's tools ask of a server when they connect. A query that starts with such a call or {@code SHOW} command becomes one
 * that unwinds its rows, so that {@code YIELD}, {@code WHERE} and all later clauses work as anywhere else.
 */
final class SystemProcedures {
    private static final String ROWS = "system rows";
    private static final Pattern START = Pattern.compile(
            "(?is)\\s*+(?:CALL\\s++([\\w.]++)\\s*+(?:\\([^()]*+\\))?+|(SHOW\\s++(?:CURRENT\\s++|DEFAULT\\s++|HOME\\s++|ALL\\s++)?+\\w++))\\s*+(?:YIELD\\b(.*+)|(WHERE\\b.*+)|;?+\\s*+)");
    private static final Pattern GOES_ON = Pattern.compile("(?i)\\bRETURN\\b");
    private static final Pattern FILTERS = Pattern.compile("(?i)\\bWHERE\\b");

    private final Map<String, Procedure> byName = new HashMap<>();

    record Rewritten(String text, Map<String, Object> parameters) {}

    private record Procedure(List<String> columns, Supplier<List<List<Object>>> rows) {}

    SystemProcedures(Supplier<GraphSummary> summary) {
        add("db.ping", "success", () -> List.of(List.of(true)));
        add("db.info", "id name", () -> List.of(List.of(Compatibility.DATABASE, Compatibility.DATABASE)));
        add(
                "dbms.components",
                "name versions edition",
                () -> List.of(List.of(Compatibility.KERNEL, List.of(Compatibility.VERSION), "community")));
        add(
                "dbms.licenseagreementdetails",
                "status daysLeftOnTrial totalTrialDays",
                () -> List.of(List.of("yes", 0L, 0L)));
        add(
                "apoc.meta.data",
                "label property type elementType count other unique index existence array",
                () -> metaData(summary.get()));
        add("apoc.schema.nodes", "name label properties status type size valuesSelectivity", List::of);
        for (String databases : List.of("databases", "default database", "home database")) {
            add(
                    "show " + databases,
                    "name type aliases access role writer requestedStatus currentStatus default home",
                    () -> List.of(List.of(
                            Compatibility.DATABASE,
                            "standard",
                            List.of(),
                            "read-only",
                            "primary",
                            false,
                            "online",
                            "online",
                            true,
                            true)));
        }
        for (String schemaObjects : List.of("constraints", "all constraints", "indexes", "all indexes")) {
            add("show " + schemaObjects, "id name type entityType labelsOrTypes properties state options", List::of);
        }
    }

    private void add(String name, String columns, Supplier<List<List<Object>>> rows) {
        byName.put(name, new Procedure(List.of(columns.split(" ")), rows));
    }

    /** Any other query stays as it is. */
    Rewritten rewrite(String text, Map<String, Object> parameters) {
        Matcher start = START.matcher(text);
        Procedure procedure = start.matches()
                ? byName.get(Objects.requireNonNullElse(start.group(1), start.group(2))
                        .replaceAll("\\s+", " ")
                        .toLowerCase(Locale.ROOT))
                : null;
        if (procedure == null) {
            return new Rewritten(text, parameters);
        }
        List<String> columns = procedure.columns();
        String all = columns.stream().map(column -> "`" + column + "`").collect(Collectors.joining(", "));
        String unwound = "UNWIND $`" + ROWS + "` AS row WITH "
                + IntStream.range(0, columns.size())
                        .mapToObj(c -> "row[" + c + "] AS `" + columns.get(c) + "`")
                        .collect(Collectors.joining(", "));
        String yielded = start.group(3);
        String rest;
        if (yielded == null) {
            rest = " " + Objects.requireNonNullElse(start.group(4), "") + "\nRETURN " + all;
        } else if (GOES_ON.matcher(yielded).find()) {
            rest = " WITH " + yielded;
        } else {
            rest = FILTERS.matcher(yielded).find() ? " WITH " + yielded + "\nRETURN *" : " RETURN " + yielded;
        }
        Map<String, Object> more = new HashMap<>(parameters);
        more.put(ROWS, procedure.rows().get());
        return new Rewritten(unwound + rest, more);
    }

    /** A row for each property of each label and type, and for each type of relationship that leaves a label. */
    private static List<List<Object>> metaData(GraphSummary graph) {
        List<List<Object>> rows = new ArrayList<>();
        graph.labels().forEach((label, group) -> addProperties(label, group, "node", rows));
        graph.types().forEach((type, group) -> addProperties(type, group, "relationship", rows));
        graph.links().stream()
                .collect(Collectors.groupingBy(
                        link -> List.of(link.from(), link.type()),
                        LinkedHashMap::new,
                        Collectors.mapping(GraphSummary.Link::to, Collectors.toList())))
                .forEach((start, ends) -> rows.add(List.of(
                        start.get(0),
                        start.get(1),
                        "RELATIONSHIP",
                        "node",
                        Objects.requireNonNull(graph.types().get(start.get(1))).count(),
                        ends,
                        false,
                        false,
                        false,
                        false)));
        return rows;
    }

    private static void addProperties(
            String name, GraphSummary.Group group, String elementType, List<List<Object>> rows) {
        group.properties()
                .forEach((property, type) -> rows.add(List.of(
                        name,
                        property,
                        type,
                        elementType,
                        group.count(),
                        List.of(),
                        false,
                        false,
                        false,
                        type.equals("LIST"))));
    }
}
