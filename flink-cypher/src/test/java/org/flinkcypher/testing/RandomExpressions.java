package org.flinkcypher.testing;

import java.util.List;
import java.util.Set;
import org.flinkcypher.testing.Names.Name;
import org.flinkcypher.testing.Names.Sort;

/** Random expressions whose values do not depend on any choice that Cypher leaves open. */
final class RandomExpressions {
    /** What only some queries use, so that the others are compared more strictly. */
    enum Feature {
        FAILING,
        CLOCK,
        PARAMETER,
        MIXED_VALUES
    }

    /** @param settled whether the order of a list is */
    record Text(String text, Sort sort, boolean settled) {}

    private final Dice dice;
    private final Set<Feature> features;
    private final RandomPatterns patterns;
    private final RandomQueries queries;

    RandomExpressions(Dice dice, Set<Feature> features, RandomPatterns patterns, RandomQueries queries) {
        this.dice = dice;
        this.features = features;
        this.patterns = patterns;
        this.queries = queries;
    }

    String condition(Names names, int depth) {
        if (depth <= 0) {
            return simpleCondition(names);
        }
        return switch (dice.below(18)) {
            case 0, 1, 2, 13, 14 -> dice.pick("", "NOT ") + patterns.predicate(names);
            case 3 -> dice.pick("", "NOT ") + "EXISTS { " + queries.subquery(names, depth - 1, false) + " }";
            case 4, 5 -> "(" + condition(names, depth - 1) + " AND " + condition(names, depth) + ")";
            case 6 ->
                "(" + condition(names, depth) + dice.pick(" OR ", " OR ", " XOR ") + condition(names, depth - 1) + ")";
            case 7 -> "NOT (" + condition(names, depth) + ")";
            case 8, 9 -> integer(names, depth) + comparison() + integer(names, 0);
            case 10, 11 -> quantified(names, depth);
            case 12 -> membership(names, depth);
            default -> simpleCondition(names);
        };
    }

    private String simpleCondition(Names names) {
        List<Name> entities = names.of(Sort.NODE, Sort.RELATIONSHIP);
        if (entities.isEmpty()) {
            return integer(names, 0) + comparison() + dice.below(3);
        }
        Name entity = recent(entities);
        if (features.contains(Feature.CLOCK) && dice.percent(50)) {
            return dice.pick(
                            "%1$s.t%2$stimestamp()",
                            "timestamp()%2$s%1$s.t + 1500",
                            "datetime({epochMillis: coalesce(%1$s.t, 0)}) + duration('PT1S')%2$sdatetime()")
                    .formatted(entity, dice.pick(" < ", " <= ", " > ", " >= "));
        } else if (features.contains(Feature.MIXED_VALUES) && dice.percent(50)) {
            return entity + ".m" + dice.pick(" = ", comparison())
                    + dice.pick("1", dice.of(entities) + dice.pick(".m", ".v"));
        }
        return switch (dice.below(12)) {
            case 0 -> entity + dice.pick("", ".v") + dice.pick(" IS NULL", " IS NOT NULL");
            case 1 ->
                entity + (entity.sort() == Sort.NODE ? dice.pick(":A", ":B", ":A|C", ":!B") : dice.pick(":R", ":S"));
            case 2 -> entity + dice.pick(" = ", " <> ", " <> ") + dice.of(names.of(entity.sort()));
            case 3 ->
                entity + ".s" + dice.pick(" STARTS WITH 'a'", " = 'a'", " <> 'b'", " = " + dice.of(entities) + ".s");
            case 4 -> entity + dice.pick(".v", ".id") + " = " + integer(names, 0);
            case 5 -> entity + ".id" + comparison() + dice.of(entities) + ".id";
            case 6 ->
                names.of(Sort.BOOLEAN).isEmpty()
                        ? entity + ".v IN [0, 2, 3]"
                        : dice.of(names.of(Sort.BOOLEAN)).text();
            case 7 ->
                names.of(Sort.PATH).isEmpty() ? entity + ".v > 0" : alongPath(dice.of(names.of(Sort.PATH)), names);
            default -> integer(names, 0) + comparison() + integer(names, 0);
        };
    }

    /** Conditions that a search may check hop by hop. */
    String alongPath(Name path, Names names) {
        Name item = names.fresh(Sort.INTEGER, true);
        return dice.pick(
                        "all(%2$s IN relationships(%1$s) WHERE %2$s.v > 0)",
                        "none(%2$s IN relationships(%1$s) WHERE %2$s.v = 1)",
                        "all(%2$s IN nodes(%1$s) WHERE %2$s.v <> 2)",
                        "any(%2$s IN nodes(%1$s) WHERE %2$s:B)",
                        "length(%1$s) > 1",
                        "all(%2$s IN relationships(%1$s) WHERE %2$s.v >= %3$s)",
                        "length(%1$s) <= %3$s",
                        "all(%2$s IN range(0, length(%1$s) - 2)"
                                + " WHERE relationships(%1$s)[%2$s].t < relationships(%1$s)[%2$s + 1].t)")
                .formatted(path, item, names.of(Sort.NODE).isEmpty() ? "1" : dice.of(names.of(Sort.NODE)) + ".v");
    }

    private String quantified(Names names, int depth) {
        Text list = list(names, depth);
        Names inner = names.nested();
        Name item = inner.declare(itemOf(list.sort()));
        return dice.pick("any", "all", "none", "single") + "(" + item + " IN " + list.text() + " WHERE "
                + condition(inner, depth) + ")";
    }

    private String membership(Names names, int depth) {
        Text list = list(names, depth);
        List<Name> candidates = names.of(itemOf(list.sort()));
        String item =
                candidates.isEmpty() ? integer(names, 0) : dice.of(candidates).text();
        return dice.pick("", "", "NOT ") + item + " IN " + list.text();
    }

    String integer(Names names, int depth) {
        if (depth <= 0) {
            return simpleInteger(names);
        }
        return switch (dice.below(16)) {
            case 0, 1 -> "COUNT { " + queries.subquery(names, depth - 1, false) + " }";
            case 2, 3 -> "size(" + list(names, depth).text() + ")";
            case 4 ->
                "CASE WHEN " + condition(names, depth) + " THEN " + integer(names, depth - 1)
                        + dice.pick("", " ELSE " + integer(names, depth)) + " END";
            case 5 -> "coalesce(" + integer(names, 0) + ", " + integer(names, depth) + ")";
            case 6 -> "(" + integer(names, depth) + dice.pick(" + ", " - ", " * ") + integer(names, 0) + ")";
            case 7 -> reduce(names, depth);
            case 8 -> element(names, depth);
            default -> simpleInteger(names);
        };
    }

    private String simpleInteger(Names names) {
        List<Name> sources = names.of(Sort.NODE, Sort.RELATIONSHIP, Sort.INTEGER, Sort.PATH);
        if (features.contains(Feature.PARAMETER) && dice.percent(30)) {
            return "$p";
        } else if (sources.isEmpty() || dice.percent(15)) {
            return Integer.toString(dice.below(4));
        }
        Name source = recent(sources);
        String value = switch (source.sort()) {
            case INTEGER -> source.text();
            case PATH -> "length(" + source + ")";
            case RELATIONSHIP ->
                dice.pick("%s.v", "%s.v", "%s.v", "%s.id", "%s.id", "startNode(%s).v", "endNode(%s).id")
                        .formatted(source);
            default -> source + dice.pick(".v", ".v", ".id");
        };
        return features.contains(Feature.FAILING) && dice.percent(25) ? failing(value) : value;
    }

    String failing(String integer) {
        return "(6 / (" + integer + " - " + dice.below(4) + "))";
    }

    private String reduce(Names names, int depth) {
        Text list = list(names, depth);
        Names inner = names.nested();
        Name sum = inner.fresh(Sort.INTEGER, true);
        Name item = inner.declare(itemOf(list.sort()));
        String kept = list.settled() ? sum + " * 3 % 101" : sum.text();
        return "reduce(" + sum + " = 0, " + item + " IN " + list.text() + " | " + kept + " + coalesce("
                + integer(inner, dice.below(depth + 1)) + ", 1))";
    }

    private String element(Names names, int depth) {
        Text list = list(names, depth);
        if (!list.settled()) {
            return "size(" + list.text() + ")";
        }
        return dice.pick("head(%s)", "last(%s)", "%s[1]").formatted(list.text())
                + (list.sort() == Sort.INTEGERS ? "" : ".id");
    }

    Text list(Names names, int depth) {
        List<Name> lists = names.of(Sort.NODES, Sort.RELATIONSHIPS, Sort.INTEGERS);
        int choice = dice.below(10);
        if (!lists.isEmpty() && dice.percent(55)) {
            Name list = dice.of(lists);
            Text whole = new Text(list.text(), list.sort(), list.settled());
            return depth > 0 && dice.percent(40) ? comprehension(whole, names, depth) : whole;
        } else if (!names.of(Sort.PATH).isEmpty() && dice.percent(50)) {
            Name path = dice.of(names.of(Sort.PATH));
            return choice < 6
                    ? new Text("nodes(" + path + ")", Sort.NODES, true)
                    : new Text("relationships(" + path + ")", Sort.RELATIONSHIPS, true);
        } else if (depth > 0 && choice < 3) {
            Names inner = names.nested();
            String pattern = patterns.comprehension(inner)
                    + (dice.percent(35) ? " WHERE (" + condition(inner, depth - 1) + ")" : "");
            Text item = item(inner, depth - 1);
            return new Text("[" + pattern + " | " + item.text() + "]", listOf(item.sort()), false);
        } else if (depth > 0 && choice < 4) {
            return new Text("COLLECT { " + queries.subquery(names, depth - 1, true) + " }", Sort.INTEGERS, true);
        } else if (depth > 0 && choice < 7) {
            return comprehension(list(names, depth - 1), names, depth);
        }
        List<Name> nodes = names.of(Sort.NODE);
        if (!nodes.isEmpty() && dice.percent(60)) {
            return new Text(
                    "[" + dice.of(nodes) + dice.pick(", ", ", ", ", null, ") + dice.of(nodes) + "]", Sort.NODES, true);
        }
        return new Text(
                dice.pick("[1, 2, 2, null]", "range(0, coalesce(%s, 0) %% 3 - 1)", "[%s, 1]")
                        .formatted(integer(names, 0)),
                Sort.INTEGERS,
                true);
    }

    private Text comprehension(Text list, Names names, int depth) {
        Names inner = names.nested();
        Name item = inner.declare(itemOf(list.sort()));
        String start = "[" + item + " IN " + list.text()
                + (dice.percent(75) ? " WHERE (" + condition(inner, depth) + ")" : "");
        if (dice.percent(45)) {
            return new Text(start + "]", list.sort(), list.settled());
        }
        Text result = item(inner, dice.below(depth + 1));
        return new Text(start + " | " + result.text() + "]", listOf(result.sort()), list.settled());
    }

    /** Something that a list can hold. */
    Text item(Names names, int depth) {
        List<Name> entities = names.of(Sort.NODE, Sort.RELATIONSHIP);
        if (!entities.isEmpty() && dice.percent(45)) {
            Name entity = recent(entities);
            return new Text(entity.text(), entity.sort(), true);
        }
        return new Text(integer(names, depth), Sort.INTEGER, true);
    }

    Text any(Names names, int depth) {
        List<Name> nodes = names.of(Sort.NODE);
        List<Name> relationships = names.of(Sort.RELATIONSHIP);
        int choice = dice.below(20);
        if (choice < 3) {
            return new Text(
                    "CASE WHEN " + condition(names, depth) + " THEN true WHEN " + condition(names, 0)
                            + " THEN false END",
                    Sort.BOOLEAN,
                    true);
        } else if (choice < 8) {
            return list(names, depth);
        } else if (choice < 10 && !nodes.isEmpty()) {
            String node = dice.pick(
                    "coalesce(%1$s, %2$s)",
                    "CASE WHEN %1$s.v > 1 THEN %1$s ELSE %2$s END", "{n: %1$s}.n", "[%1$s, %2$s][1]");
            return new Text(node.formatted(recent(nodes), dice.of(nodes)), Sort.NODE, true);
        } else if (choice < 11 && !relationships.isEmpty()) {
            return new Text(dice.pick("startNode(", "endNode(") + dice.of(relationships) + ")", Sort.NODE, true);
        }
        return new Text(integer(names, depth), Sort.INTEGER, true);
    }

    /** A value of a kind that only results show. */
    String display(Names names) {
        List<Name> entities = names.of(Sort.NODE, Sort.RELATIONSHIP);
        if (entities.isEmpty()) {
            return integer(names, 0);
        }
        Name entity = dice.of(entities);
        String own = entity.sort() == Sort.NODE ? "labels(%s)" : "type(%s)";
        return features.contains(Feature.MIXED_VALUES)
                ? entity + ".m"
                : dice.pick(
                                own,
                                own,
                                "%s.s",
                                "properties(%s)",
                                "keys(%s)",
                                "%s {.v, .s}",
                                "%s {.*, z: 1}",
                                "{e: [%s]}",
                                "%s['v']")
                        .formatted(entity);
    }

    private Name recent(List<Name> names) {
        return dice.percent(45) ? names.get(names.size() - 1) : dice.of(names);
    }

    private String comparison() {
        return dice.pick(" = ", " <> ", " <> ", " < ", " <= ", " <= ", " > ", " >= ", " >= ");
    }

    static Sort itemOf(Sort list) {
        return list == Sort.NODES ? Sort.NODE : list == Sort.RELATIONSHIPS ? Sort.RELATIONSHIP : Sort.INTEGER;
    }

    static Sort listOf(Sort item) {
        return item == Sort.NODE ? Sort.NODES : item == Sort.RELATIONSHIP ? Sort.RELATIONSHIPS : Sort.INTEGERS;
    }
}
