package org.flinkcypher.jobs.source.cell;

import java.io.Serializable;
import java.time.temporal.Temporal;
import java.util.function.Function;
import org.flinkcypher.jobs.definition.CsvOptions;
import org.flinkcypher.jobs.definition.CsvOptions.DateOrder;
import org.jspecify.annotations.Nullable;

/** How a column writes numbers and dates. Where that is not known, a value that could be read two ways is refused. */
public record Notation(
        @Nullable Character decimal, @Nullable DateOrder dates) implements Serializable {
    public static final Notation UNKNOWN = new Notation(null, null);
    public static final String DECIMAL_DOUBT = "may have a decimal mark or a mark between thousands."
            + " Say csv: {decimal: \",\"} or csv: {decimal: \".\"}, or give the column the type string under 'types'";
    public static final String DATE_DOUBT = "may have the day or the month first."
            + " Say csv: {dates: day-first} or csv: {dates: month-first}, or give the column the type string under 'types'";

    /** A file's settings come before what its column's values show. */
    public Notation under(CsvOptions options) {
        return new Notation(
                options.decimal() == null ? decimal : options.decimal(),
                options.dates() == null ? dates : options.dates());
    }

    public @Nullable Number number(String text, boolean declared) {
        return number(text, mark -> Numbers.parse(text, mark, declared));
    }

    @Nullable
    Number exactNumber(String text) {
        return number(text, mark -> Numbers.parseDecimal(text, mark));
    }

    private @Nullable Number number(String text, Function<Character, @Nullable Number> withMark) {
        if (decimal != null || text.indexOf(',') < 0) {
            return withMark.apply(decimal == null ? '.' : decimal);
        }
        return theOne(withMark.apply('.'), withMark.apply(','), text, DECIMAL_DOUBT);
    }

    public @Nullable Temporal date(String text) {
        if (dates != null || !Times.dependsOnOrder(text)) {
            return Times.date(text, dates);
        }
        return theOne(Times.date(text, DateOrder.DAY_FIRST), Times.date(text, DateOrder.MONTH_FIRST), text, DATE_DOUBT);
    }

    private static <T> @Nullable T theOne(@Nullable T one, @Nullable T other, String text, String doubt) {
        if (one != null && other != null && !one.equals(other)) {
            throw new BadDataException(BadDataException.quote(text) + " " + doubt);
        }
        return one == null ? other : one;
    }
}
