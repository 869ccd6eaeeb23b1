package org.flinkcypher.testing;

import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.testing.Names.Name;
import org.flinkcypher.testing.Names.Sort;

/** Random patterns over {@link RandomGraphs}. Each declares its new variables in the names it is given. */
final class RandomPatterns {
    private final Dice dice;
    private final boolean varyLengths;

    RandomPatterns(Dice dice) {
        this.dice = dice;
        this.varyLengths = dice.percent(30);
    }

    /** The patterns of a {@code MATCH}. */
    String parts(Names names) {
        List<Name> unused = new ArrayList<>(names.of(Sort.RELATIONSHIP));
        String first = path(names, dice.pick(0, 1, 1, 1, 1, 2, 2, 3), true, unused);
        return dice.percent(15) ? first + ", " + path(names, dice.pick(0, 1, 1, 2), true, unused) : first;
    }

    /** A path that declares nothing. */
    String predicate(Names names) {
        return path(names, dice.pick(1, 1, 1, 2, 2, 3), false, new ArrayList<>(names.of(Sort.RELATIONSHIP)));
    }

    /** The path of a pattern comprehension. */
    String comprehension(Names names) {
        return path(names, dice.pick(1, 1, 1, 2), true, new ArrayList<>());
    }

    private String path(Names names, int hops, boolean declares, List<Name> unused) {
        int anchor = dice.percent(88) ? dice.pick(0, 0, 0, hops, dice.between(0, hops)) : -1;
        List<Name> earlier = names.of(Sort.NODE);
        StringBuilder text = new StringBuilder();
        for (int i = 0; i <= hops; i++) {
            text.append(i == 0 ? "" : hop(names, declares, unused));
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
