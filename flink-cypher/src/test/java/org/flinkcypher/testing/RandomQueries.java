package org.flinkcypher.testing;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.flinkcypher.testing.Names.Name;
import org.flinkcypher.testing.Names.Sort;
import org.flinkcypher.testing.RandomExpressions.Feature;
import org.flinkcypher.testing.RandomExpressions.Text;

/** Random queries over {@link RandomGraphs}, each with one right answer unless open choices are asked for. */
final class RandomQueries {
    final Set<Feature> features = EnumSet.noneOf(Feature.class);

    /** What the last query's text does not show. */
    boolean ordered;

    boolean unorderedLists;
    boolean failsOnlyInResult;

    private final Dice dice;
    private final boolean openChoices;
    private final RandomPatterns patterns;
    private final RandomExpressions expressions;

    RandomQueries(Dice dice, boolean openChoices) {
        this.openChoices = openChoices;
        this.dice = dice;
        for (Feature feature : Feature.values()) {
            if (dice.percent(12) && !(openChoices && feature == Feature.FAILING)) {
                features.add(feature);
            }
        }
        patterns = new RandomPatterns(dice);
        expressions = new RandomExpressions(dice, features, patterns, this);
    }

    String query() {
        int depth = dice.pick(0, 1, 1, 1, 1, 2);
        if (dice.percent(6)) {
            return union(new Names(), depth, List.of("c0", "c1"));
        }
        Names names = new Names();
        return clauses(names, dice.pick(1, 1, 2, 2, 2, 3, 3, 4), depth) + " " + result(names, depth);
    }

    private String union(Names outer, int depth, List<String> columns) {
        List<String> branches = new ArrayList<>();
        for (int left = dice.pick(2, 2, 3); left > 0; left--) {
            Names names = outer.nested();
            branches.add(clauses(names, 1, depth) + " RETURN "
                    + join(columns.stream()
                            .map(column -> expressions.integer(names, 0) + " AS " + column)
                            .toList()));
        }
        return String.join(dice.pick(" UNION ", " UNION ALL "), branches);
    }

    /** The inside of {@code EXISTS} or {@code COUNT}, or else a query of one sorted column of integers. */
    String subquery(Names outer, int depth, boolean collecting) {
        Names names = outer.nested();
        if (!collecting && dice.percent(65)) {
            return patterns.parts(names) + where(names, depth, 45);
        } else if (!collecting && dice.percent(15)) {
            return union(outer, depth, List.of(outer.fresh(Sort.INTEGER, true).text()));
        }
        String body = clauses(names, dice.pick(1, 1, 2), depth);
        String value = dice.percent(15) ? "count(*)" : expressions.integer(names, depth);
        Name column = names.fresh(Sort.INTEGER, true);
        return body + dice.pick(" RETURN ", " RETURN ", " RETURN DISTINCT ") + value + " AS " + column
                + (collecting || dice.percent(30) ? " ORDER BY " + column + direction() + page(30) : "");
    }

    private String clauses(Names names, int count, int depth) {
        List<String> clauses = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            clauses.add(i == 0 && dice.percent(88) ? match(names, depth, 5) : clause(names, depth));
        }
        return String.join(" ", clauses);
    }

    private String clause(Names names, int depth) {
        int choice = dice.below(100);
        if (choice < 42) {
            return match(names, depth, 60);
        } else if (choice < 52) {
            Text list = expressions.list(names, depth);
            return "UNWIND " + list.text() + " AS " + names.declare(RandomExpressions.itemOf(list.sort()));
        } else if (choice < 62) {
            return call(names, Math.max(0, depth - 1));
        } else if (choice < 66) {
            return patterns.shortest(names, expressions, openChoices);
        } else if (choice < 69) {
            return patterns.selected(names);
        } else if (choice < 74 || names.own().isEmpty()) {
            Text value = expressions.any(names, depth);
            return "WITH *, " + value.text() + " AS " + names.add(names.fresh(value.sort(), value.settled()))
                    + where(names, depth, 40);
        }
        return projection("WITH", names, depth) + where(names, depth, 25);
    }

    private String match(Names names, int depth, int optionalChance) {
        return (dice.percent(optionalChance) ? "OPTIONAL MATCH " : "MATCH ")
                + patterns.parts(names)
                + where(names, depth, 45);
    }

    private String where(Names names, int depth, int chance) {
        return dice.percent(chance) ? " WHERE " + expressions.condition(names, depth) : "";
    }

    private String call(Names names, int depth) {
        List<Name> imported =
                names.all().stream().filter(name -> dice.percent(60)).toList();
        Names inner = Names.importing(names, imported);
        String start = dice.pick("CALL (", "CALL (", "CALL (", "OPTIONAL CALL (") + join(imported) + ") { ";
        if (dice.percent(15)) {
            return start
                    + union(inner, depth, List.of(names.declare(Sort.INTEGER).text())) + " }";
        }
        String body = clauses(inner, dice.pick(1, 1, 2), depth) + " " + projection("RETURN", inner, depth);
        inner.own().forEach(names::add);
        return start + body + " }";
    }

    /** Keeps some variables and adds values or aggregates. Whatever is sorted is sorted by all that it keeps. */
    private String projection(String keyword, Names names, int depth) {
        boolean aggregating = dice.percent(50);
        boolean distinct = !aggregating && dice.percent(45);
        List<Name> kept = new ArrayList<>();
        List<String> items = new ArrayList<>();
        for (Name name : names.own()) {
            if ((openChoices || name.settled()) && dice.percent(aggregating ? 30 : 55)) {
                kept.add(name);
                items.add(name.text());
            }
        }
        if (dice.percent(25) || (items.isEmpty() && !aggregating)) {
            String value = expressions.integer(names, depth);
            kept.add(names.fresh(Sort.INTEGER, true));
            items.add(value + " AS " + kept.get(kept.size() - 1));
        }
        String before = "";
        for (int left = aggregating ? dice.pick(1, 1, 2) : 0; left > 0; left--) {
            Text aggregate = aggregate(names, depth);
            if (!aggregate.settled() && before.isEmpty() && dice.percent(50)) {
                Text item = expressions.item(names, 0);
                Name sorted = names.fresh(item.sort(), true);
                before = "WITH *, " + item.text() + " AS " + sorted + " ORDER BY " + sortKey(sorted) + " ";
                aggregate = new Text(
                        "collect(" + dice.pick("", "DISTINCT ") + sorted + ")",
                        RandomExpressions.listOf(item.sort()),
                        true);
            }
            kept.add(names.fresh(aggregate.sort(), aggregate.settled()));
            items.add(aggregate.text() + " AS " + kept.get(kept.size() - 1));
        }
        names.replaceOwn(kept);
        String order = "";
        if (openChoices) {
            order = (dice.percent(50) ? orderBy(List.of(dice.of(kept))) : "") + page(70);
        } else if (dice.percent(25) && kept.stream().allMatch(Name::settled)) {
            order = orderBy(kept) + page(100);
        }
        return before + keyword + (distinct ? " DISTINCT " : " ") + join(items) + order;
    }

    private Text aggregate(Names names, int depth) {
        String distinct = dice.percent(25) ? "DISTINCT " : "";
        Text item = expressions.item(names, dice.percent(25) ? depth : 0);
        return switch (dice.below(8)) {
            case 0, 1 -> new Text("count(*)", Sort.INTEGER, true);
            case 2, 3 -> new Text("count(" + distinct + item.text() + ")", Sort.INTEGER, true);
            case 4, 5 ->
                new Text("collect(" + distinct + item.text() + ")", RandomExpressions.listOf(item.sort()), false);
            default ->
                new Text(
                        dice.pick("sum(", "sum(", "min(", "max(") + distinct + expressions.integer(names, 0) + ")",
                        Sort.INTEGER,
                        true);
        };
    }

    private String result(Names names, int depth) {
        int choice = dice.below(100);
        if (choice < 14) {
            List<Name> entities = names.of(Sort.NODE, Sort.RELATIONSHIP);
            String counted = entities.isEmpty() || dice.percent(50)
                    ? "*"
                    : dice.of(entities).text();
            return "RETURN " + (dice.percent(35) ? expressions.integer(names, 0) + " AS c0, " : "") + "count(" + counted
                    + ") AS c1";
        } else if (choice < 50) {
            String text = projection("RETURN", names, depth);
            unorderedLists = !names.own().stream().allMatch(Name::settled);
            ordered = text.substring(text.lastIndexOf("RETURN")).matches("[^{}]* ORDER BY [^{}]*");
            return text;
        } else if (choice < 58) {
            String value = expressions.integer(names, 0);
            String statistic = dice.pick(
                    "avg(%s)",
                    "stDev(%s)", "stDevP(%s)", "percentileDisc(%s, 0.4)", "percentileCont(%s, 0.3)", "sum(%s * 0.1)");
            return "RETURN " + dice.pick("", expressions.display(names) + " AS c0, ") + statistic.formatted(value)
                    + " AS c1";
        }
        List<String> items = new ArrayList<>();
        for (Name name : names.all()) {
            if (dice.percent(60)) {
                boolean byId = (name.sort() == Sort.NODE || name.sort() == Sort.RELATIONSHIP) && dice.percent(70);
                items.add(name + (byId ? ".id" : ""));
                unorderedLists |= !name.settled();
            }
        }
        Text value = expressions.any(names, depth);
        unorderedLists |= !value.settled();
        items.add(value.text());
        if (dice.percent(30)) {
            items.add(expressions.display(names));
        }
        failsOnlyInResult = !openChoices && !features.contains(Feature.FAILING) && dice.percent(12);
        if (failsOnlyInResult) {
            items.add(expressions.failing(expressions.integer(names, 0)));
        }
        for (int i = 0; i < items.size(); i++) {
            items.set(i, items.get(i) + " AS c" + i);
        }
        return "RETURN " + (!unorderedLists && dice.percent(25) ? "DISTINCT " : "") + join(items);
    }

    private String orderBy(List<Name> names) {
        List<Name> left = new ArrayList<>(names);
        List<String> keys = new ArrayList<>();
        while (!left.isEmpty()) {
            keys.add(sortKey(left.remove(dice.below(left.size()))));
        }
        return " ORDER BY " + join(keys);
    }

    /** Elements sort by their {@code id} property, as their own order depends on how ids are given out. */
    private String sortKey(Name name) {
        String key = switch (name.sort()) {
            case NODE, RELATIONSHIP -> dice.pick("", "", name + ".v" + direction() + ", ") + name + ".id";
            case NODES, RELATIONSHIPS -> "[e IN " + name + " | e.id]";
            case PATH -> "[e IN nodes(" + name + ") + relationships(" + name + ") | e.id]";
            default -> name.text();
        };
        return key + direction();
    }

    private String direction() {
        return dice.pick("", " DESC");
    }

    private String page(int chance) {
        return dice.percent(chance)
                ? dice.pick(" LIMIT 1", " LIMIT 2", " LIMIT 4", " SKIP 1 LIMIT 2", " SKIP 1", "")
                : "";
    }

    private static String join(List<?> items) {
        return items.stream().map(Object::toString).collect(Collectors.joining(", "));
    }
}
