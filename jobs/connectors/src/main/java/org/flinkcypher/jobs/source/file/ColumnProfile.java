package org.flinkcypher.jobs.source.file;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.temporal.Temporal;
import java.util.function.Supplier;
import org.flinkcypher.ir.Type;
import org.flinkcypher.jobs.definition.ColumnType;
import org.flinkcypher.jobs.definition.ColumnType.Scalar;
import org.flinkcypher.jobs.definition.CsvOptions.DateOrder;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.cell.Conversion;
import org.flinkcypher.jobs.source.cell.Notation;
import org.flinkcypher.jobs.source.cell.NullMarkers;
import org.flinkcypher.jobs.source.cell.Numbers;
import org.flinkcypher.jobs.source.cell.Times;
import org.jspecify.annotations.Nullable;

/**
 * The readings that fit every value of a CSV column so far. Each value strikes out those that it does not fit, so the
 * outcome does not depend on the order of rows, and the profiles of chunks merge.
 */
public final class ColumnProfile {
    private static final int POINT_NUMBERS = 1;
    private static final int COMMA_NUMBERS = 2;
    private static final int BOOLEANS = 4;
    private static final int DAY_FIRST = 8;
    private static final int MONTH_FIRST = 16;
    private static final int NUMBERS = POINT_NUMBERS | COMMA_NUMBERS;
    private static final int DATES = DAY_FIRST | MONTH_FIRST;

    private static final int ANY_VALUE = 1;
    private static final int FINITE_NUMBER = 2;
    private static final int COMMA = 4;
    private static final int POINT_FRACTION = 8;
    private static final int COMMA_FRACTION = 16;
    private static final int TOO_WIDE_FOR_FLOAT = 32;
    private static final int TIME_OF_DAY = 64;
    private static final int DAY_OR_MONTH = 128;
    private static final int POINT_LOSES_DIGITS = 256;
    private static final int COMMA_LOSES_DIGITS = 512;

    private int readings = NUMBERS | BOOLEANS | DATES;
    private int seen;

    /** The first value that two readings take differently, with its place. */
    private @Nullable StrayValue doubtful;

    /** Whether further values can change nothing. */
    boolean isText() {
        return readings == 0;
    }

    void add(long integer) {
        readings &= NUMBERS;
        seen |= ANY_VALUE | FINITE_NUMBER | (integer > 1L << 53 || integer < -(1L << 53) ? TOO_WIDE_FOR_FLOAT : 0);
    }

    void add(String cell, CsvFile file, Supplier<String> place) {
        String text = cell.strip();
        if (text.isEmpty() || NullMarkers.isOne(text)) {
            return;
        }
        seen |= ANY_VALUE;
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            readings &= ~BOOLEANS;
        }
        boolean differs =
                (readings & NUMBERS) != 0 && addNumber(text, file.options().decimal(), file.showsDecimalCommas());
        differs |= (readings & DATES) != 0 && addDate(text, file.options().dates());
        if (differs && doubtful == null) {
            doubtful = new StrayValue((readings & NUMBERS) != 0 ? Type.NUMBER : Type.TEMPORAL, place.get(), text);
        }
    }

    void addAll(ColumnProfile later) {
        readings &= later.readings;
        seen |= later.seen;
        doubtful = doubtful == null ? later.doubtful : doubtful;
    }

    /** Whether the values leave open how to read them. */
    public boolean isDoubtful() {
        return doubtful != null && ((readings & NUMBERS) == NUMBERS || (readings & DATES) == DATES);
    }

    /** The value that makes them doubtful, if they are. */
    @Nullable
    StrayValue doubt() {
        return isDoubtful() ? doubtful : null;
    }

    /** Whether further values may yet show the decimal mark, or the order of day and month. */
    boolean isUnsettled(boolean mayHaveFractions) {
        return isDoubtful()
                || ((readings & NUMBERS) == NUMBERS && (mayHaveFractions || saw(POINT_FRACTION)))
                || ((readings & DATES) == DATES && saw(DAY_OR_MONTH));
    }

    /** @throws DefinitionException if the values are doubtful */
    Notation notation() {
        StrayValue doubt = doubt();
        if (doubt != null) {
            throw new DefinitionException(doubt.place() + ": " + BadDataException.quote(doubt.value()) + " "
                    + ((readings & NUMBERS) != 0 ? Notation.DECIMAL_DOUBT : Notation.DATE_DOUBT));
        }
        return new Notation(
                (readings & NUMBERS) == POINT_NUMBERS
                        ? Character.valueOf('.')
                        : hasDecimalCommas() ? Character.valueOf(',') : null,
                (readings & DATES) == DAY_FIRST
                        ? DateOrder.DAY_FIRST
                        : (readings & DATES) == MONTH_FIRST ? DateOrder.MONTH_FIRST : null);
    }

    /** @throws DefinitionException if the values are doubtful */
    public Conversion conversion() {
        return seen == 0 ? Conversion.BY_VALUE : new Conversion(ColumnType.of(scalar()), notation(), false);
    }

    private Scalar scalar() {
        if (((readings & POINT_NUMBERS) != 0 || hasDecimalCommas()) && saw(FINITE_NUMBER)) {
            if (saw(hasDecimalCommas() ? COMMA_LOSES_DIGITS : POINT_LOSES_DIGITS)) {
                return Scalar.DECIMAL;
            }
            boolean fractions = saw(hasDecimalCommas() ? COMMA_FRACTION : POINT_FRACTION);
            return !fractions ? Scalar.INTEGER : saw(TOO_WIDE_FOR_FLOAT) ? Scalar.NUMBER : Scalar.FLOAT;
        }
        if ((readings & DATES) != 0) {
            return saw(TIME_OF_DAY) ? Scalar.DATETIME : Scalar.DATE;
        }
        return (readings & BOOLEANS) != 0 ? Scalar.BOOLEAN : Scalar.STRING;
    }

    /** Points alone, as in an IP address, do not show it. */
    private boolean hasDecimalCommas() {
        return (readings & NUMBERS) == COMMA_NUMBERS && saw(COMMA);
    }

    private boolean saw(int what) {
        return (seen & what) != 0;
    }

    /** Returns whether the two readings differ in a way that calls for a choice. */
    private boolean addNumber(String cell, @Nullable Character decimal, boolean amongDecimalCommas) {
        // Those who write decimal commas also put plain spaces between thousands.
        String text = amongDecimalCommas ? cell.replace(' ', '\u00A0') : cell;
        Number point =
                (readings & POINT_NUMBERS) == 0 ? null : Numbers.parse(text, decimal == null ? '.' : decimal, false);
        Number comma =
                (readings & COMMA_NUMBERS) == 0 ? null : Numbers.parse(text, decimal == null ? ',' : decimal, false);
        readings &= ~((point == null ? POINT_NUMBERS : 0) | (comma == null ? COMMA_NUMBERS : 0));
        if ((point == null ? comma : point) instanceof Long whole) {
            add(whole);
        }
        boolean hasComma = decimal == null && (amongDecimalCommas || text.indexOf(',') >= 0);
        seen |= (point instanceof Double ? POINT_FRACTION : 0)
                | (comma instanceof Double ? COMMA_FRACTION : 0)
                | (point instanceof BigDecimal ? POINT_FRACTION | POINT_LOSES_DIGITS : 0)
                | (comma instanceof BigDecimal ? COMMA_FRACTION | COMMA_LOSES_DIGITS : 0)
                | (hasComma ? COMMA : 0)
                | (Numbers.isNotFinite(text) ? 0 : FINITE_NUMBER);
        return hasComma && point != null && comma != null && !point.equals(comma);
    }

    private boolean addDate(String text, @Nullable DateOrder order) {
        Temporal dayFirst = Times.date(text, order);
        Temporal monthFirst = dayFirst;
        if (order == null && Times.dependsOnOrder(text)) {
            monthFirst = Times.date(text, DateOrder.MONTH_FIRST);
            seen |= DAY_OR_MONTH;
        } else if (order == null && text.lastIndexOf('.', 2) > 0 && Character.isDigit(text.charAt(0))) {
            // Those who write dates with points put the day first.
            monthFirst = null;
        }
        readings &= ~((dayFirst == null ? DAY_FIRST : 0) | (monthFirst == null ? MONTH_FIRST : 0));
        seen |= dayFirst instanceof LocalDate || monthFirst instanceof LocalDate ? 0 : TIME_OF_DAY;
        return dayFirst != null && monthFirst != null && !dayFirst.equals(monthFirst);
    }
}
