package org.flinkcypher.differential;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.flinkcypher.testing.Dice;
import org.flinkcypher.testing.Scenario;

/**
 * Queries with holes, for shapes that wholly random queries seldom take. {@code «a¦b»} is a choice, {@code ~} any hop,
 * {@code ~r~} one named r, {@code ~*2~} one of that length, {@code §} any labels, and {@code ?a} a condition on a.
 */
final class Templates {
    private static final Pattern CHOICE = Pattern.compile("«([^«»]*)»");
    private static final Pattern HOP = Pattern.compile("~(?:(\\w*)(\\*[\\d.]*)?~)?");
    private static final Map<Pattern, String> SHORTHANDS = Map.of(
            Pattern.compile("§"), "«¦¦¦¦:A¦:B»",
            Pattern.compile("\\?(\\w+)"), "«$1.v > 0¦$1.v < 3¦$1.v IS NOT NULL¦$1.id % 3 <> 0¦true»");

    private Templates() {}

    static Stream<Scenario> scenarios(String template, long seeds) {
        long first = Long.getLong("firstSeed", 0);
        return LongStream.range(first, first + seeds)
                .map(seed -> seed * 1000 + Math.floorMod(template.hashCode(), 1000))
                .boxed()
                .flatMap(seed -> Scenario.random(seed, fill(template, new Dice(~seed))).stream());
    }

    private static String fill(String template, Dice dice) {
        String text = HOP.matcher(template)
                .replaceAll(hop -> dice.pick("-[%s]->", "-[%s]->", "<-[%s]-", "-[%s]-")
                        .formatted(orEmpty(hop.group(1))
                                + dice.pick(":R", ":R", ":S", ":R|S", "")
                                + orEmpty(hop.group(2))));
        for (Map.Entry<Pattern, String> shorthand : SHORTHANDS.entrySet()) {
            text = shorthand.getKey().matcher(text).replaceAll(shorthand.getValue());
        }
        for (Matcher choice = CHOICE.matcher(text); choice.find(); choice = CHOICE.matcher(text)) {
            text = choice.replaceFirst(
                    Matcher.quoteReplacement(dice.of(List.of(choice.group(1).split("¦", -1)))));
        }
        return text;
    }

    private static String orEmpty(String group) {
        return group == null ? "" : group;
    }
}
