package org.flinkcypher.benchmark.agreement;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.flinkcypher.function.Functions;
import org.flinkcypher.function.ScalarFunction;
import org.flinkcypher.ir.Type;
import org.neo4j.configuration.GraphDatabaseSettings;
import org.neo4j.dbms.api.DatabaseManagementService;
import org.neo4j.dbms.api.DatabaseManagementServiceBuilder;
import org.neo4j.graphdb.GraphDatabaseService;

/**
 * Compares random queries, and calls of every function that both have, with an embedded Neo4j. It prints each difference that is
 * not listed, and then ends with status 1.
 *
 * <p>Arguments: an empty folder for Neo4j, the number of rounds, and a seed. APOC is compared if the folder's {@code plugins} holds it.
 */
public final class Neo4jAgreement {
    private static final Pattern CHOICE = Pattern.compile("«([^«»]*)»");
    private static final Pattern HOP = Pattern.compile("~(\\w*)([^~]*)~");
    private static final int CALLS_IN_A_ROUND = 3;

    /** Awkward arguments, by their type. */
    private static final Map<Type, List<String>> VALUES = ImmutableMap.of(
            Type.INTEGER,
            List.of("0", "1", "2", "-1", "7"),
            Type.FLOAT,
            List.of("0.0", "1.5", "2.0", "-2.5", "0.49999", "1e300", "0.0 / 0"),
            Type.STRING,
            List.of(
                    "''",
                    "'a'",
                    "' ab a '",
                    "'12'",
                    "'1.5'",
                    "'TRUE'",
                    "'Éa😀'",
                    "'2020-02-29'",
                    "'10:15'",
                    "'P1DT2H'",
                    "'day'",
                    "','"),
            Type.BOOLEAN,
            List.of("true", "false"),
            Type.listOf(Type.ANY),
            List.of("[]", "[1, 2, 2]", "[1.5, 0]", "['b', 'a']", "[1, null]", "[[1], [2, 3]]"),
            Type.MAP,
            List.of(
                    "{}",
                    "{a: 1}",
                    "{x: 1, y: 2.5}",
                    "{year: 2020, month: 2}",
                    "{hours: 1.5}",
                    "{latitude: 1, longitude: 2}"),
            Type.TEMPORAL,
            List.of(
                    "date('2020-02-29')",
                    "datetime('2021-03-28T01:30[Europe/Berlin]')",
                    "localtime('10:15')",
                    "duration('P1M2DT3S')"));

    private static final List<String> OPERATORS = List.of(
            "%s + %s",
            "%s - %s",
            "%s * %s",
            "%s / %s",
            "%s %% %s",
            "%s ^ %s",
            "%s < %s",
            "%s = %s",
            "%s IN %s",
            "%s[%s]",
            "%s[..%s]",
            "%s STARTS WITH %s",
            "%s AND %s");

    private final Random random;
    private final List<Pattern> listed =
            lines("agreement-differences.txt").stream().map(Pattern::compile).toList();
    private final Multiset<String> outcomes = TreeMultiset.create();

    private Neo4jAgreement(long seed) {
        random = new Random(seed);
    }

    public static void main(String[] arguments) {
        DatabaseManagementService service = new DatabaseManagementServiceBuilder(Path.of(arguments[0]))
                .setConfig(GraphDatabaseSettings.udc_enabled, false)
                .setConfig(GraphDatabaseSettings.preallocate_logical_logs, false)
                .setConfig(GraphDatabaseSettings.pagecache_memory, 32L << 20)
                .setConfig(GraphDatabaseSettings.procedure_unrestricted, List.of("apoc.*"))
                .build();
        Neo4jAgreement run = new Neo4jAgreement(Long.parseLong(arguments[2]));
        IntStream.range(0, Integer.parseInt(arguments[1]))
                .forEach(unused -> run.round(service.database(GraphDatabaseSettings.DEFAULT_DATABASE_NAME)));
        service.shutdown();
        System.out.println(run.outcomes);
        System.exit(run.outcomes.elementSet().stream().anyMatch(outcome -> outcome.endsWith("differ")) ? 1 : 0);
    }

    private void round(GraphDatabaseService neo4j) {
        try (Engines engines = new Engines(neo4j, random)) {
            for (String template : lines("agreement-queries.txt")) {
                String query = fill(template);
                compare("queries", query, query, engines);
            }
            String known = engines.theirs("SHOW FUNCTIONS YIELD name RETURN toLower(name)");
            List<ScalarFunction> functions = Functions.all().stream()
                    .filter(function -> function.deterministic()
                            && known.contains("'" + function.name().toLowerCase(Locale.ROOT) + "'"))
                    .sorted(Comparator.comparing(ScalarFunction::name))
                    .toList();
            for (int i = 0; i < CALLS_IN_A_ROUND; i++) {
                for (ScalarFunction function : functions) {
                    int count = random.nextInt(function.minArguments(), Math.min(function.maxArguments(), 4) + 1);
                    List<String> arguments = IntStream.range(0, count)
                            .mapToObj(place -> value(type -> function.accepts(place, type)))
                            .toList();
                    String form = function.name() + "(" + String.join(", ", Collections.nCopies(count, "%s")) + ")";
                    // APOC gives a set in the order of its hashes.
                    call(
                            form.matches("apoc.coll.(union|intersection|subtract|disjunction)\\(.*")
                                    ? "apoc.coll.frequenciesAsMap(" + form + ")"
                                    : form,
                            arguments,
                            engines);
                }
                OPERATORS.forEach(
                        operator -> call(operator, List.of(value(type -> true), value(type -> true)), engines));
            }
        }
    }

    /** The arguments come out of a map, as properties do, so that neither engine knows their types beforehand. */
    private void call(String form, List<String> arguments, Engines engines) {
        String fields = IntStream.range(0, arguments.size())
                .mapToObj(i -> "a" + i + ": " + arguments.get(i))
                .collect(Collectors.joining(", "));
        String query = "UNWIND [{" + fields + "}] AS m RETURN "
                + form.formatted(IntStream.range(0, arguments.size())
                        .mapToObj(i -> "m.a" + i)
                        .toArray()) + " AS v";
        compare("calls", form.formatted(arguments.toArray()), query, engines);
    }

    /** A query that Neo4j refuses is not one that has to run unchanged. Nor is a call with an argument of the wrong type. */
    private void compare(String kind, String shown, String query, Engines engines) {
        String theirs = engines.theirs(query);
        String ours = engines.ours(query);
        boolean isListed =
                listed.stream().anyMatch(known -> known.matcher(shown).find())
                        || (kind.equals("calls") && ours.equals(Engines.WRONG_TYPE));
        String outcome = theirs.equals(Engines.ERROR)
                ? (ours.startsWith(Engines.ERROR) ? "fail in both" : "fail only in Neo4j")
                : theirs.equals(ours) ? "agree" : isListed ? "are listed" : "differ";
        outcomes.add(kind + " that " + outcome);
        if (outcome.equals("differ")) {
            System.out.println(shown + "\n  Neo4j " + theirs + "\n  ours  " + ours);
        }
    }

    private String value(Predicate<Type> fits) {
        List<Type> types = VALUES.keySet().stream()
                .filter(type -> random.nextInt(12) == 0 || fits.test(type))
                .toList();
        return types.isEmpty() || random.nextInt(8) == 0
                ? "null"
                : pick(Objects.requireNonNull(VALUES.get(pick(types))));
    }

    private String fill(String template) {
        String text = template.replace("§", "«¦¦:A¦:B»");
        for (Matcher choice = CHOICE.matcher(text); choice.find(); choice = CHOICE.matcher(text)) {
            text = choice.replaceFirst(
                    Matcher.quoteReplacement(pick(Splitter.on('¦').splitToList(choice.group(1)))));
        }
        return HOP.matcher(text)
                .replaceAll(hop -> pick(List.of("-[%s]->", "<-[%s]-", "-[%s]-"))
                        .formatted(hop.group(1) + pick(List.of(":R", ":R|S", "")) + hop.group(2)));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<String> lines(String resource) {
        try {
            return Resources.readLines(Resources.getResource(resource), StandardCharsets.UTF_8).stream()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
