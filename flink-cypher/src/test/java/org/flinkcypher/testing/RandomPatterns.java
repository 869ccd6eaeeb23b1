package org.flinkcypher.testing;

import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.testing.Names.Name;
import org.flinkcypher.testing.Names.Sort;

/** Random patterns over {@link RandomGraphs}. Each declares its new variables in the names it is given. */
final class RandomPatterns {
    private final Dice dice;
    private final boolean varyLengths;
    private final boolean quantifies;

    RandomPatterns(Dice dice) {
        this.dice = dice;
        int style = dice.below(100);
        this.varyLengths = style < 30;
        this.quantifies = style >= 80;
    }

    /** The patterns of a {@code MATCH}. */
    String parts(Names names) {
        List<Name> unused = new ArrayList<>(names.of(Sort.RELATIONSHIP));
        String first = path(names, dice.pick(0, 1, 1, 1, 1, 2, 2, 3), true, true, unused);
        return dice.percent(15) ? first + ", " + path(names, dice.pick(0, 1, 1, 2), true, true, unused) : first;
    }

    /** A path that declares nothing. */
    String predicate(Names names) {
        return path(names, dice.pick(1, 1, 1, 2, 2, 3), false, false, new ArrayList<>(names.of(Sort.RELATIONSHIP)));
    }

    /** The path of a pattern comprehension. */
    String comprehension(Names names) {
        return path(names, dice.pick(1, 1, 1, 2), true, false, new ArrayList<>());
    }

    private String path(Names names, int hops, boolean declares, boolean isMatched, List<Name> unused) {
        int anchor = dice.percent(88) ? dice.pick(0, 0, 0, hops, dice.between(0, hops)) : -1;
        List<Name> earlier = names.of(Sort.NODE);
        StringBuilder text = new StringBuilder();
        for (int i = 0; i <= hops; i++) {
            text.append(
                    i == 0
                            ? ""
                            : isMatched && quantifies && dice.percent(40)
                                    ? quantified(names)
                                    : hop(names, declares, unused));
            String name = "";
            if (i == anchor && !earlier.isEmpty()) {
                name = dice.of(earlier).text();
            } else if (!names.of(Sort.NODE).isEmpty() && dice.percent(i < hops ? 6 : declares ? 22 : 50)) {
                name = dice.of(names.of(Sort.NODE)).text();
            } else if (declares && (names.of(Sort.NODE).isEmpty() || dice.percent(80))) {
                name = names.declare(Sort.NODE).text();
            }
            text.append('(').append(name).append(labels()).append(properties()).append(')');
        }
        return declares && dice.percent(9) ? names.declare(Sort.PATH) + " = " + text : text.toString();
    }

    private String hop(Names names, boolean declares, List<Name> unused) {
        String length = varyLengths && dice.percent(40)
                ? dice.pick("*", "*", "*0..", "*2..", "*0..1", "*1..2", "*..3", "*2", "*0..2", "*2..3", "*0", "*1")
                : "";
        String name = "";
        if (length.isEmpty() && !unused.isEmpty() && dice.percent(8)) {
            name = unused.remove(dice.below(unused.size())).text();
        } else if (declares && dice.percent(35)) {
            name = names.declare(length.isEmpty() ? Sort.RELATIONSHIP : Sort.RELATIONSHIPS)
                    .text();
        }
        return arrow(name + types() + length + properties());
    }

    private String quantified(Names names) {
        String times = dice.pick("+", "*", "{1,2}", "{1,2}", "{2}", "{,2}", "{2,3}");
        if (dice.percent(30)) {
            return arrow(types()) + times;
        }
        Name first = names.declare(Sort.NODES);
        Name step = names.declare(Sort.RELATIONSHIPS);
        Name next = names.declare(Sort.NODES);
        String where = dice.pick("", "", " WHERE %2$s.v > 0", " WHERE %1$s.v <= %3$s.v", " WHERE (%3$s)-[:S]->()")
                .formatted(first, step, next);
        return " ((%s%s)%s(%s)%s%s)%s "
                .formatted(
                        first,
                        labels(),
                        arrow(step + types()),
                        next,
                        dice.percent(35) ? arrow(types()) + "()" : "",
                        where,
                        times);
    }

    /** Where the selector may choose among paths, only their lengths show. */
    String selected(Names names) {
        Name start = names.of(Sort.NODE).isEmpty() || dice.percent(30)
                ? names.declare(Sort.NODE)
                : dice.of(names.of(Sort.NODE));
        Name end = dice.percent(60) ? names.declare(Sort.NODE) : dice.of(names.of(Sort.NODE));
        boolean all = dice.percent(50);
        Name path = names.fresh(Sort.PATH, true);
        String match = dice.pick("MATCH ", "OPTIONAL MATCH ") + path + " = "
                + (all ? dice.pick("ALL SHORTEST", "SHORTEST 2 GROUPS") : dice.pick("ANY SHORTEST", "SHORTEST 2"))
                + " (" + start + ")" + quantified(all ? names : names.empty()) + "(" + end + labels() + ")";
        if (all) {
            names.add(path);
            return match;
        }
        return match + " WITH *, length(" + path + ") AS " + names.declare(Sort.INTEGER);
    }

    /** Between two different nodes. Cypher leaves the choice of a single path open, so as a rule only its length shows. */
    String shortest(Names names, RandomExpressions expressions, boolean showsAnyPath) {
        List<Name> bound = names.of(Sort.NODE);
        Name start = bound.isEmpty() || dice.percent(20) ? names.declare(Sort.NODE) : dice.of(bound);
        List<Name> others = bound.stream().filter(name -> !name.equals(start)).toList();
        Name end = others.isEmpty() || dice.percent(40) ? names.declare(Sort.NODE) : dice.of(others);
        Name path = names.fresh(Sort.PATH, true);
        boolean all = dice.percent(50);
        String ends = "MATCH (" + start + labels() + "), (" + end + labels() + ") WHERE " + start + " <> " + end;
        String pattern =
                "(" + start + ")" + arrow(types() + dice.pick("*", "*", "*..3", "*0..", "*..2")) + "(" + end + ")";
        String condition = dice.percent(25) ? " WHERE " + expressions.alongPath(path, names) : "";
        String match = dice.pick(" MATCH ", " OPTIONAL MATCH ") + path
                + (all ? " = allShortestPaths(" : " = shortestPath(") + pattern + ")" + condition;
        if (all || showsAnyPath) {
            names.add(path);
            return ends + match;
        }
        return ends + match + " WITH *, length(" + path + ") AS " + names.declare(Sort.INTEGER);
    }

    private String arrow(String inside) {
        return dice.pick("-[%s]->", "-[%s]->", "<-[%s]-", "-[%s]-").formatted(inside);
    }

    private String types() {
        return dice.pick(":R", ":R", ":R", ":S", ":S", ":R|S", "", "", "");
    }

    private String labels() {
        return dice.percent(75)
                ? ""
                : dice.pick(":A", ":A", ":A", ":A", ":B", ":B", ":B", ":A|B", ":!A", ":I", ":C", ":A:C", ":%");
    }

    private String properties() {
        return dice.percent(96) ? "" : " {" + dice.pick("v", "v", "id") + ": " + dice.below(3) + "}";
    }
}
