package org.flinkcypher.testing;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.flinkcypher.value.DurationValue;
import org.flinkcypher.value.NodeValue;
import org.flinkcypher.value.PathValue;
import org.flinkcypher.value.PointValue;
import org.flinkcypher.value.RelationshipValue;

/** Values of every kind, drawn from so few, and such awkward ones, that near misses are common. */
public final class RandomValues {
    private static final NodeValue ADA = new NodeValue(1, List.of("A"), Map.of("x", 1.0));
    private static final NodeValue BARE = new NodeValue(-2, List.of(), Map.of());
    private static final RelationshipValue KNOWS = new RelationshipValue(1, "R", 1, -2, Map.of("x", "a"));

    private RandomValues() {}

    public static Object integer(Dice dice) {
        return dice.percent(90)
                ? (long) dice.between(-2, 3)
                : dice.pick(Long.MAX_VALUE, Long.MIN_VALUE, (1L << 53) + 1);
    }

    public static Object real(Dice dice) {
        return dice.pick(0.0, -0.0, 1.0, 2.0, -1.5, 0.1, 0x1p53, 0x1p63, -0x1p63, Double.NaN, Double.NEGATIVE_INFINITY);
    }

    /** Some equal an integer or a float above, some just miss one, and some are too long for the packed form. */
    public static Object decimal(Dice dice) {
        return new BigDecimal(dice.pick(
                "0",
                "0.00",
                "1",
                "1.0",
                "1.00",
                "2.000",
                "-1.5",
                "-1.50",
                "0.1",
                "0.10",
                "0.3",
                "7",
                "0.10000000000000001",
                "0.1000000000000000055511151231257827",
                "99999999999999999",
                "0.0000000000000000000000000000001",
                "9007199254740992.0",
                "9007199254740993.00",
                "9223372036854775807",
                "9223372036854775808",
                "9223372036854776000",
                "-9223372036854775808.0"));
    }

    public static Object string(Dice dice) {
        return dice.pick("", "a", "ab", "1", "true", "\uFFFD", "\uD83D\uDE00", "\uD83D", "2020-02-29", "P1D", "day");
    }

    public static Object any(Dice dice, int depth) {
        return switch (dice.below(depth > 0 ? 11 : 8)) {
            case 0 -> null;
            case 1, 2 -> integer(dice);
            case 3 -> dice.percent(50) ? real(dice) : decimal(dice);
            case 4 -> string(dice);
            case 5 -> dice.percent(50);
            case 6 ->
                dice.percent(85)
                        ? temporal(dice)
                        : new PointValue(dice.pick(PointValue.Reference.values()), dice.below(2), 0.5, 0);
            case 7 ->
                dice.pick(
                        ADA,
                        BARE,
                        new NodeValue(1, List.of(), Map.of()),
                        KNOWS,
                        new PathValue(List.of(ADA), List.of()),
                        new PathValue(List.of(ADA, BARE), List.of(KNOWS)));
            case 8, 9 -> list(dice, depth);
            default -> map(dice, depth);
        };
    }

    public static List<Object> list(Dice dice, int depth) {
        List<Object> list = new ArrayList<>();
        for (int left = dice.below(4); left > 0; left--) {
            list.add(any(dice, depth - 1));
        }
        return list;
    }

    private static Map<String, Object> map(Dice dice, int depth) {
        Map<String, Object> map = new LinkedHashMap<>();
        for (int left = dice.below(3); left > 0; left--) {
            map.put(dice.pick("x", "y", "year", "hour", "days", "date", "timezone"), any(dice, depth - 1));
        }
        return map;
    }

    private static Object temporal(Dice dice) {
        return dice.pick(
                LocalDate.of(2020, 2, 29),
                LocalDate.MAX,
                LocalTime.NOON,
                OffsetTime.parse("12:00+01:00"),
                OffsetTime.parse("11:00Z"),
                LocalDateTime.MIN,
                ZonedDateTime.parse("2017-10-29T02:30+02:00[Europe/Stockholm]"),
                ZonedDateTime.parse("2017-10-29T02:30+01:00[Europe/Stockholm]"),
                ZonedDateTime.parse("2017-10-29T02:30+01:00"),
                new DurationValue(0, 1, 0, 0),
                new DurationValue(0, 0, 86_400, 0),
                new DurationValue(Long.MAX_VALUE, -1, Long.MIN_VALUE, 5));
    }
}
