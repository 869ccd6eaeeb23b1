package org.flinkcypher.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.semantics.Binder;
import org.flinkcypher.testing.Dice;

/**
 * Queries that are pieced together from several {@link Templates}, so that the planner's techniques meet. The templates use the
 * same few names, so one's clauses often fit another's. What the binder refuses is drawn again.
 */
final class Splices {
    private static final int TRIES = 20;
    private static final Pattern CLAUSE =
            Pattern.compile(" (?=(?:(?<!OPTIONAL )(?:MATCH|CALL)|OPTIONAL|WITH|UNWIND|RETURN) )");
    private static final Pattern WHERE = Pattern.compile(" WHERE ");
    private static final Pattern COMMA = Pattern.compile(", ");
    private static final Pattern NODE = Pattern.compile("(?<![.'])\\b[abcdm]\\b");

    /** What these give depends on an order, which new clauses can leave open. */
    private static final Pattern ORDERED = Pattern.compile("ORDER BY|SKIP|LIMIT");

    // In these templates, @ and # are any nodes.
    private static final List<String> CLAUSES = List.of(
            "«¦OPTIONAL »MATCH (@§)«~¦~*1..2~¦~*~¦~()~»(«z§¦#¦z {s: 'a'}») «¦WITH DISTINCT *¦WITH * WHERE ?@»",
            "MATCH (@§)«~¦~*~¦~*0..~»(z§) WITH «DISTINCT @¦@, count(*) AS k0¦@, max(z.v) AS k0 WHERE k0 > 0¦max(z) AS @¦collect(«¦DISTINCT »@) AS zs UNWIND zs AS @»",
            "MATCH (z§) WITH «z AS @¦head([z]) AS @¦CASE WHEN z.v > 0 THEN z END AS @¦z AS @ ORDER BY z.id LIMIT 2»",
            "UNWIND «[1, 1, 2]¦[]¦range(0, @.id % 3)» AS z",
            "WITH «DISTINCT *¦*, COUNT { (@)~() } AS z¦* SKIP 0¦*, count(*) AS z¦* WHERE «¦NOT »(@)~(§)¦* WHERE 6 / @.v > 1»");
    private static final String RESULT = "RETURN «¦¦@.id, ¦@.v, ¦@, ¦@.id, @.v, ¦b.s, »"
            + "«count(*)¦count(DISTINCT #)¦count(DISTINCT #.v)¦max(#.v)¦min(#.s)¦min(#.id)¦sum(«#¦r».v)¦avg(«#¦q».t)¦size(collect(#))¦min(length(p))»"
            + "«¦¦, count(DISTINCT b) AS k¦, max(a.t) AS k»";
    private static final List<String> CONTINUATIONS = List.of(
            " RETURN «count(*)¦DISTINCT k0¦k0, count(*)¦count(DISTINCT k1)¦k1, count(k0)¦k1 IS NULL, count(*)»",
            " «¦OPTIONAL »MATCH (z§)~y~() WHERE «z.id = k0¦y.v > k0¦y.v <= k1¦z.v = k1» RETURN «k0¦z.id», count(*)");

    private final List<String> templates;
    private final Dice dice;

    private Splices(List<String> templates, Dice dice) {
        this.templates =
                templates.stream().filter(ORDERED.asPredicate().negate()).toList();
        this.dice = dice;
    }

    static String query(List<String> templates, long seed) {
        Splices splices = new Splices(templates, new Dice(~seed));
        String query = splices.fill(splices.dice.of(splices.templates));
        for (int left = splices.dice.between(1, 3); left > 0; left--) {
            query = splices.changed(query);
        }
        return query;
    }

    private String changed(String query) {
        UnaryOperator<List<String>> change = dice.<UnaryOperator<List<String>>>pick(
                this::withOtherEnd,
                this::withOtherEnd,
                this::withOtherClause,
                this::withOtherClause,
                this::withOtherCondition,
                this::withOtherMatch,
                this::withOtherResult,
                this::asSubquery,
                this::continued);
        for (int tries = 0; tries < TRIES; tries++) {
            String changed = String.join(" ", change.apply(split(query, CLAUSE)));
            if (!changed.equals(query) && binds(changed)) {
                return changed;
            }
        }
        return query;
    }

    private List<String> withOtherEnd(List<String> clauses) {
        List<String> other = otherClauses();
        clauses.subList(Math.max(1, dice.below(clauses.size())), clauses.size()).clear();
        clauses.addAll(other.subList(dice.below(other.size()), other.size()));
        return clauses;
    }

    private List<String> withOtherClause(List<String> clauses) {
        clauses.add(dice.below(clauses.size()), dice.percent(50) ? dice.of(otherClauses()) : fill(dice.of(CLAUSES)));
        return clauses;
    }

    private List<String> withOtherCondition(List<String> clauses) {
        List<String> other = split(dice.of(otherClauses()), WHERE);
        int at = dice.below(clauses.size());
        if (other.size() == 2) {
            String keyword = split(clauses.get(at), WHERE).size() > 1 ? " AND (" : " WHERE (";
            clauses.set(at, clauses.get(at) + keyword + other.get(1) + ")");
        }
        return clauses;
    }

    /** An optional one, or one with a node of a rare kind. */
    private List<String> withOtherMatch(List<String> clauses) {
        int at = dice.below(clauses.size());
        String node = "(" + anyNode();
        clauses.set(
                at,
                dice.percent(50)
                        ? "OPTIONAL " + clauses.get(at)
                        : clauses.get(at).replace(node + ")", node + " {s: 'a'})"));
        return clauses;
    }

    private List<String> withOtherResult(List<String> clauses) {
        clauses.set(clauses.size() - 1, fill(RESULT));
        return clauses;
    }

    private List<String> asSubquery(List<String> clauses) {
        String around = fill("MATCH (@§)«¦~(z)» «RETURN @.id, COUNT {…}¦WHERE «¦NOT »EXISTS {…} RETURN @.id"
                + "¦«¦OPTIONAL »CALL (@) {…} RETURN «*¦k0, count(*)¦DISTINCT k0»»");
        return List.of(around.replace("…", " " + withNamedColumns(clauses, "RETURN") + " "));
    }

    private List<String> continued(List<String> clauses) {
        return List.of(withNamedColumns(clauses, "WITH") + fill(dice.of(CONTINUATIONS)));
    }

    private static String withNamedColumns(List<String> clauses, String keyword) {
        List<String> items = split(clauses.remove(clauses.size() - 1).replaceFirst("^RETURN ", ""), COMMA);
        for (int i = 0; i < items.size(); i++) {
            items.set(i, items.get(i).replaceFirst(" AS \\w+ *$", "") + " AS k" + i);
        }
        return String.join(" ", clauses) + " " + keyword + " " + String.join(", ", items);
    }

    /** Two of its nodes swap their names, so that one pattern can go on from another's end. */
    private List<String> otherClauses() {
        String one = anyNode();
        String two = anyNode();
        return split(
                NODE.matcher(fill(dice.of(templates)))
                        .replaceAll(name ->
                                name.group().equals(one) ? two : name.group().equals(two) ? one : name.group()),
                CLAUSE);
    }

    private String fill(String template) {
        return Templates.fill(template.replace("@", anyNode()).replace("#", anyNode()), dice);
    }

    private String anyNode() {
        return dice.pick("a", "a", "b", "b", "c", "m");
    }

    /** At the separators that stand outside all brackets. */
    private static List<String> split(String text, Pattern separator) {
        List<String> parts = new ArrayList<>();
        int from = 0;
        for (Matcher found = separator.matcher(text); found.find(); ) {
            String part = text.substring(from, found.start());
            if (part.replaceAll("[^({\\[]", "").length()
                    == part.replaceAll("[^)}\\]]", "").length()) {
                parts.add(part);
                from = found.end();
            }
        }
        parts.add(text.substring(from));
        return parts;
    }

    private static boolean binds(String query) {
        try {
            Binder.bind(query);
            return true;
        } catch (QueryException refused) {
            return false;
        }
    }
}
