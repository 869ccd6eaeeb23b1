package org.flinkcypher.differential;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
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
 * {@code ¿} compares a formula of q with the values n and d.
 */
final class Templates {
    private static final Pattern CHOICE = Pattern.compile("«([^«»]*)»");
    private static final Pattern HOP = Pattern.compile("~(?:(\\w*)(\\*[\\d.]*)?~)?");
    private static final Map<Pattern, String> SHORTHANDS = Map.of(
            Pattern.compile("§"),
            "«¦¦¦¦:A¦:B»",
            Pattern.compile("\\?(\\w+)"),
            "«$1.v > 0¦$1.v < 3¦$1.v IS NOT NULL¦$1.id % 3 <> 0¦true»",
            Pattern.compile("¿"),
            "«q.v > n¦q.v - n >= 0¦(q.v - n) / d > 0.5¦abs(q.v - n) < d¦q.v / n > 1¦q.v < n OR q.v > d¦q.v > 0.5 * n AND q.v <= 2 * n¦NOT q.m * d < n¦n - q.m < 1 AND 6 / d > 1»");

    private Templates() {}

    /** The templates of the shapes that have operators or rewrites of their own, by their headings. */
    static Map<String, List<String>> ofShapes() throws IOException {
        Map<String, List<String>> shapes = new LinkedHashMap<>();
        for (String paragraph : Splitter.on("\n\n").split(Files.readString(Path.of("src/test/resources/shapes.txt")))) {
            List<String> lines = paragraph.lines().toList();
            if (lines.size() > 1) {
                shapes.put(lines.get(0).substring("# ".length()), lines.subList(1, lines.size()));
            }
        }
        return shapes;
    }

    static Stream<Scenario> scenarios(String template, long seeds) {
        long first = Long.getLong("firstSeed", 0);
        return LongStream.range(first, first + seeds)
                .map(seed -> seed * 1000 + Math.floorMod(template.hashCode(), 1000))
                .boxed()
                .flatMap(seed -> Scenario.random(seed, fill(template, new Dice(~seed))).stream());
    }

    static String fill(String template, Dice dice) {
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
