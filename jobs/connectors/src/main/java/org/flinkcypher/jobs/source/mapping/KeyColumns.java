package org.flinkcypher.jobs.source.mapping;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.flinkcypher.graph.Ids;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.cell.NullMarkers;
import org.flinkcypher.jobs.source.cell.Numbers;
import org.flinkcypher.jobs.source.file.CsvFile;
import org.flinkcypher.jobs.source.file.FileScan;
import org.flinkcypher.jobs.source.file.Row;
import org.flinkcypher.jobs.source.file.TableFile;
import org.jspecify.annotations.Nullable;

/**
 * All the columns that hold the keys of one kind of node, or one part of them. Reading a key seldom needs to know of
 * the others, so they are looked through only when it does.
 *
 * <p>Only finite files have a say. Those of a followed folder come and go, and a resumed job finds others than the first did.
 */
public final class KeyColumns implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final Pattern POINT_ZERO = Pattern.compile("(0|-?[1-9][0-9]*)\\.0+");

    private final List<Member> members = new ArrayList<>();
    private boolean declaredIntegers;
    private boolean knownIntegers;
    private @Nullable Boolean text;
    private @Nullable Boolean wholeNumbers;
    private @Nullable Boolean otherwiseIntegers;

    private record Member(TableFile file, String column) implements Serializable {
        boolean all(Predicate<Object> test) {
            return FileScan.chunks(file).parallelStream()
                    .allMatch(chunk -> FileScan.all(file, chunk, new Row(List.of(column)), (row, reader) -> {
                        Object cell = row.isLong(0) ? Long.valueOf(0) : row.get(0);
                        return cell == null || test.test(cell);
                    }));
        }
    }

    public void add(TableFile file, String column) {
        members.add(new Member(file, column));
    }

    public void declareIntegers() {
        declaredIntegers = true;
        knownIntegers = true;
        text = false;
    }

    public void declareText(boolean isText) {
        text = isText;
        knownIntegers = !isText;
        otherwiseIntegers = false;
    }

    /** Whether a text cell holds no key, as the {@code NULL} of a foreign key among integers does. */
    boolean isMissing(String cell, boolean fromCsv) {
        return cell.isBlank()
                || (NullMarkers.isOne(cell)
                        && (knownIntegers || arePresumedIntegers(fromCsv) || areOtherwiseIntegers()));
    }

    /** Where no finite file and no declaration tells, the keys of a CSV file count as integers. */
    private boolean arePresumedIntegers(boolean fromCsv) {
        return fromCsv && members.isEmpty() && !areText();
    }

    /** Whether a cell is surely its own key, as most are: it can be no number, no word for a missing value and no total. */
    boolean isPlainText(String cell) {
        int digit = cell.length() - 1;
        while (digit > 0 && !Character.isDigit(cell.charAt(digit))) {
            digit--;
        }
        return !declaredIntegers && digit > 0 && Character.isLetter(cell.charAt(0));
    }

    boolean mayHold(String cell) {
        return !declaredIntegers
                || Numbers.parse(cell.strip(), '.', true) instanceof Long
                || POINT_ZERO.matcher(cell.strip()).matches();
    }

    /** The key that a text cell stands for. */
    Object key(String cell, boolean fromCsv) {
        String trimmed = cell.strip();
        if (declaredIntegers) {
            if (Numbers.parse(trimmed, '.', true) instanceof Long integer) {
                return integer;
            }
            if (!mayHold(cell)) {
                throw new BadDataException(BadDataException.quote(cell) + " is not of the type integer");
            }
        } else if (fromCsv && isTotal(trimmed) && areOtherwiseIntegers()) {
            throw new BadDataException(
                    BadDataException.quote(cell)
                            + " looks like a row of totals, since every other key is a number. Remove it, or give the column the type string under 'types'");
        } else if (!fromCsv || !Character.isDigit(trimmed.charAt(trimmed.length() - 1))) {
            return cell;
        }
        if (trimmed.indexOf('.') > 0
                && POINT_ZERO.matcher(trimmed).matches()
                && (declaredIntegers || arePresumedIntegers(fromCsv) || areWholeNumbers())) {
            return trimmed.substring(0, trimmed.indexOf('.'));
        }
        return trimmed.length() < cell.length() && Ids.canonical(trimmed) instanceof Long ? trimmed : cell;
    }

    /** Whether some key is text, so that all are shown as text. */
    public synchronized boolean areText() {
        if (text == null) {
            text = !members.stream().allMatch(member -> member.all(cell -> isInteger(member, cell)));
        }
        return text;
    }

    private boolean isInteger(Member member, Object cell) {
        if (!(cell instanceof String written)) {
            return Ids.canonical(cell) instanceof Long;
        }
        return isMissing(written, member.file() instanceof CsvFile)
                || (member.file() instanceof CsvFile
                        && !isTotal(written.strip())
                        && Ids.canonical(key(written, true)) instanceof Long);
    }

    private static boolean isTotal(String key) {
        return key.equalsIgnoreCase("total") || key.equalsIgnoreCase("grand total") || key.equalsIgnoreCase("sum");
    }

    private boolean areOtherwiseIntegers() {
        if (otherwiseIntegers == null) {
            otherwiseIntegers = members.stream()
                            .allMatch(member -> member.all(cell -> cell instanceof Long
                                    || NullMarkers.isOne(cell)
                                    || isTotal(cell.toString().strip())))
                    && !members.stream().allMatch(member -> member.all(cell -> !(cell instanceof Long)));
        }
        return otherwiseIntegers;
    }

    /** Data frames write whole numbers as {@code 7.0} in a column with gaps. Beside {@code 7} or {@code 7.1}, that is text. */
    private boolean areWholeNumbers() {
        if (wholeNumbers == null) {
            wholeNumbers = !members.isEmpty()
                    && members.stream()
                            .allMatch(member -> member.all(cell -> Ids.canonical(cell) instanceof Long)
                                    || member.all(cell -> POINT_ZERO
                                            .matcher(cell.toString().strip())
                                            .matches()));
        }
        return wholeNumbers;
    }
}
