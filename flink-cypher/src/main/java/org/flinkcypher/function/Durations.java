package org.flinkcypher.function;

import static org.flinkcypher.value.DurationValue.SECONDS_PER_DAY;
import static org.flinkcypher.value.DurationValue.SECONDS_PER_MONTH;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.flinkcypher.value.Decimals;
import org.flinkcypher.value.DurationValue;
import org.flinkcypher.value.ValueText;

/** Makes durations and reckons with them. A fraction of a month or day flows into the smaller parts. */
final class Durations {
    private static final MathContext PRECISION = new MathContext(60);
    private static final List<String> TEXT_UNITS =
            List.of("years", "months", "weeks", "days", "hours", "minutes", "seconds");
    private static final Pattern BY_UNITS = Pattern.compile(
            "([+-]?)P(?=.)(?:#Y)?(?:#M)?(?:#W)?(?:#D)?(?:T(?=.)(?:#H)?(?:#M)?(?:#S)?)?"
                    .replace("#", "([+-]?\\d{1,20}(?:[.,]\\d{1,20})?)"),
            Pattern.CASE_INSENSITIVE);

    /** Has the same groups as {@link #BY_UNITS}, and never a week. */
    private static final Pattern AS_DATE = Pattern.compile(
            "([+-]?)P(?=.)(?:(\\d{4})-?(\\d{2})-?(W){0}(\\d{2}))?(?:T(\\d{2}):?(\\d{2})(?::?(\\d{2}(?:[.,]\\d{1,9})?))?)?");

    private Durations() {}

    /** Months, days and seconds, each perhaps with a fraction. */
    private record Amounts(BigDecimal months, BigDecimal days, BigDecimal seconds) {
        static final Amounts ZERO = new Amounts(BigDecimal.ZERO, BigDecimal.ZERO, BigDecimal.ZERO);

        Amounts plus(String unit, BigDecimal amount) {
            return switch (unit.toLowerCase(Locale.ROOT)) {
                case "years" -> plus("months", times(amount, 12));
                case "quarters" -> plus("months", times(amount, 3));
                case "months" -> new Amounts(months.add(amount), days, seconds);
                case "weeks" -> plus("days", times(amount, 7));
                case "days" -> new Amounts(months, days.add(amount), seconds);
                case "hours" -> plus("seconds", times(amount, 3600));
                case "minutes" -> plus("seconds", times(amount, 60));
                case "seconds" -> new Amounts(months, days, seconds.add(amount));
                case "milliseconds" -> plus("seconds", amount.movePointLeft(3));
                case "microseconds" -> plus("seconds", amount.movePointLeft(6));
                case "nanoseconds" -> plus("seconds", amount.movePointLeft(9));
                default -> throw new DateTimeException("a duration has no field " + ValueText.brief(unit));
            };
        }

        /** Divides last, so that a third of three days is one day exactly. */
        DurationValue dividedBy(BigDecimal divisor) {
            BigDecimal[] wholeMonths = months.divideAndRemainder(divisor);
            BigDecimal[] wholeDays = times(wholeMonths[1], SECONDS_PER_MONTH)
                    .add(times(days, SECONDS_PER_DAY))
                    .divideAndRemainder(times(divisor, SECONDS_PER_DAY));
            BigDecimal rest =
                    wholeDays[1].add(seconds).divide(divisor, PRECISION).setScale(9, RoundingMode.DOWN);
            BigDecimal[] wholeSeconds = rest.divideAndRemainder(BigDecimal.ONE);
            return DurationValue.of(
                    wholeMonths[0].longValueExact(),
                    wholeDays[0].longValueExact(),
                    wholeSeconds[0].longValueExact(),
                    wholeSeconds[1].movePointRight(9).longValueExact());
        }
    }

    static DurationValue of(Map<?, ?> fields) {
        Amounts amounts = Amounts.ZERO;
        for (Object unit : new TreeSet<Object>(fields.keySet())) {
            if (!(fields.get(unit) instanceof Number amount)) {
                throw new DateTimeException(
                        ValueText.brief(unit) + " must be a number, but is " + ValueText.describe(fields.get(unit)));
            }
            amounts = amounts.plus((String) unit, decimal(amount));
        }
        return amounts.dividedBy(BigDecimal.ONE);
    }

    static DurationValue parse(String text) {
        Matcher matcher = BY_UNITS.matcher(text);
        if (!matcher.matches() && !matcher.usePattern(AS_DATE).matches()) {
            throw TemporalParser.unreadable(text);
        }
        Amounts amounts = Amounts.ZERO;
        for (int i = 0; i < TEXT_UNITS.size(); i++) {
            String amount = matcher.group(i + 2);
            if (amount != null) {
                amounts = amounts.plus(TEXT_UNITS.get(i), new BigDecimal(amount.replace(',', '.')));
            }
        }
        return amounts.dividedBy(BigDecimal.valueOf(matcher.group(1).equals("-") ? -1 : 1));
    }

    static DurationValue scale(DurationValue duration, Number factor, Number divisor) {
        BigDecimal by = decimal(factor);
        BigDecimal seconds = BigDecimal.valueOf(duration.seconds()).add(BigDecimal.valueOf(duration.nanos(), 9));
        return new Amounts(times(by, duration.months()), times(by, duration.days()), by.multiply(seconds))
                .dividedBy(decimal(divisor));
    }

    /** A time of day ignores months and days, and a date takes only the whole days of the seconds. */
    static Temporal addTo(Temporal value, DurationValue duration) {
        if (value instanceof LocalDate date) {
            return date.plusMonths(duration.months())
                    .plusDays(Math.addExact(duration.days(), duration.seconds() / SECONDS_PER_DAY));
        }
        Temporal moved = value.isSupported(ChronoUnit.DAYS)
                ? value.plus(duration.months(), ChronoUnit.MONTHS).plus(duration.days(), ChronoUnit.DAYS)
                : value;
        return moved.plus(duration.seconds(), ChronoUnit.SECONDS).plus(duration.nanos(), ChronoUnit.NANOS);
    }

    /** In as many of each unit as fit, in turn. A value with no date or no zone takes the other's. */
    static DurationValue between(Temporal start, Temporal end, List<ChronoUnit> units) {
        Temporal from = complete(TemporalParts.of(start), TemporalParts.of(end));
        Temporal to = complete(TemporalParts.of(end), TemporalParts.of(start));
        boolean dated = start.isSupported(ChronoUnit.DAYS) && end.isSupported(ChronoUnit.DAYS);
        long months = dated && units.contains(ChronoUnit.MONTHS) ? from.until(to, ChronoUnit.MONTHS) : 0;
        from = from.plus(months, ChronoUnit.MONTHS);
        long days = dated && units.contains(ChronoUnit.DAYS) ? from.until(to, ChronoUnit.DAYS) : 0;
        from = from.plus(days, ChronoUnit.DAYS);
        Duration rest = units.contains(ChronoUnit.SECONDS) ? Duration.between(from, to) : Duration.ZERO;
        return new DurationValue(months, days, rest.getSeconds(), rest.getNano());
    }

    private static Temporal complete(TemporalParts own, TemporalParts other) {
        TemporalParts zoned = own.zone() != null ? own : other;
        LocalDate date = own.date() != null ? own.date() : Objects.requireNonNullElse(other.date(), LocalDate.EPOCH);
        LocalTime time = Objects.requireNonNullElse(own.time(), LocalTime.MIDNIGHT);
        TemporalKind kind = zoned.zone() != null ? TemporalKind.DATE_TIME : TemporalKind.LOCAL_DATE_TIME;
        return kind.of(new TemporalParts(date, time, zoned.zone(), own.offset()));
    }

    private static BigDecimal decimal(Number number) {
        if (!Decimals.isFinite(number)) {
            throw new ArithmeticException("Not finite");
        }
        return Decimals.of(number);
    }

    private static BigDecimal times(BigDecimal amount, long factor) {
        return amount.multiply(BigDecimal.valueOf(factor));
    }
}
