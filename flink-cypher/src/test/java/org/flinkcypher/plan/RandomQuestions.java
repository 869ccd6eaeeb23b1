package org.flinkcypher.plan;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flinkcypher.testing.Dice;

/** Trees and cycles of two to four hops over a {@link SkewedGraph}, whose answers change little when it does. */
final class RandomQuestions {
    private RandomQuestions() {}

    private record Hop(String from, String name, String to) {
        String forwards() {
            return "(%s)-[%s:T]->(%s)".formatted(from, name, to);
        }

        String backwards() {
            return "(%s)<-[%s:T]-(%s)".formatted(to, name, from);
        }
    }

    /** One question as one clause, from its other end with its conditions last, and as a clause for each hop. */
    static List<String> phrasings(Dice dice) {
        List<Hop> hops = hops(dice);
        List<String> conditions = new ArrayList<>(List.of("true"));
        hops.stream()
                .flatMap(hop -> Stream.of(hop.from(), hop.to()))
                .distinct()
                .filter(node -> dice.percent(35))
                .forEach(node ->
                        conditions.add(dice.pick("%s.flagged", "%s.risk >= 80", "%s.risk < 50", "NOT %s.flagged")
                                .formatted(node)));
        hops.stream().filter(hop -> dice.percent(20)).forEach(hop -> conditions.add(hop.name() + ".amount > 500"));
        List<String> apart = new ArrayList<>(conditions);
        for (int i = 0; i < hops.size(); i++) {
            for (Hop earlier : hops.subList(0, i)) {
                apart.add(earlier.name() + " <> " + hops.get(i).name());
            }
        }
        String answer = " RETURN "
                + dice.pick(
                        "count(*)", "count(*)", "sum(r0.amount)", "count(DISTINCT n0)", "n1.shop, count(DISTINCT n0)");
        return List.of(
                "MATCH " + joined(hops, Hop::forwards, ", ") + " WHERE " + String.join(" AND ", conditions) + answer,
                "MATCH " + joined(Lists.reverse(hops), Hop::backwards, ", ") + " WITH * WHERE "
                        + String.join(" AND ", conditions) + answer,
                "MATCH " + joined(hops, Hop::forwards, " WITH * MATCH ") + " WHERE " + String.join(" AND ", apart)
                        + answer);
    }

    private static List<Hop> hops(Dice dice) {
        int count = dice.between(2, 4);
        boolean closes = count == 3 && dice.percent(50);
        List<Hop> hops = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            String old = "n" + (closes || dice.percent(70) ? i : dice.below(i + 1));
            String other = "n" + (closes && i == count - 1 ? 0 : i + 1);
            hops.add(dice.percent(60) ? new Hop(old, "r" + i, other) : new Hop(other, "r" + i, old));
        }
        return hops;
    }

    private static String joined(List<Hop> hops, Function<Hop, String> text, String separator) {
        return hops.stream().map(text).collect(Collectors.joining(separator));
    }
}
