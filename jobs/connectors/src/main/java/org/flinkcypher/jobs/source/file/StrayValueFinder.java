package org.flinkcypher.jobs.source.file;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import org.flinkcypher.ir.Type;
import org.flinkcypher.jobs.definition.CsvOptions.DateOrder;
import org.flinkcypher.jobs.source.cell.NullMarkers;
import org.flinkcypher.jobs.source.cell.Numbers;
import org.flinkcypher.jobs.source.cell.Times;

/** Looks through columns of text for a {@link StrayValue}. The first rows of each file show what a column mostly holds. */
record StrayValueFinder(List<CsvFile> files, BiFunction<TableFile, String, List<String>> columnsNamed) {
    /** By name, for the columns that have one. */
    Map<String, StrayValue> find(List<String> names) {
        Map<String, StrayValue> strays = new LinkedHashMap<>();
        sample(names).asMap().forEach((name, values) -> {
            List<String> numbers =
                    values.stream().filter(StrayValueFinder::isNumber).toList();
            List<String> dates =
                    values.stream().filter(StrayValueFinder::isDate).toList();
            if (numbers.size() * 2 >= values.size()) {
                firstUnlike(numbers.get(0), Type.NUMBER, name).ifPresent(stray -> strays.put(name, stray));
            } else if (dates.size() * 2 >= values.size()) {
                firstUnlike(dates.get(0), Type.TEMPORAL, name).ifPresent(stray -> strays.put(name, stray));
            }
        });
        return strays;
    }

    private ListMultimap<String, String> sample(List<String> names) {
        ListMultimap<String, String> values = ArrayListMultimap.create();
        for (CsvFile file : files) {
            List<String> present = names.stream()
                    .filter(name -> !columnsNamed.apply(file, name).isEmpty())
                    .toList();
            List<String> columns = present.stream()
                    .map(name -> columnsNamed.apply(file, name).get(0))
                    .toList();
            int[] rows = {0};
            if (!columns.isEmpty()) {
                FileScan.all(file, columns, (row, reader) -> {
                    for (int cell = 0; cell < columns.size(); cell++) {
                        String text = Objects.toString(row.get(cell), "").strip();
                        if (!text.isEmpty() && !NullMarkers.isOne(text)) {
                            values.put(present.get(cell), text);
                        }
                    }
                    return ++rows[0] < ColumnTyper.SAMPLE_ROWS;
                });
            }
        }
        return values;
    }

    private Optional<StrayValue> firstUnlike(String typical, Type type, String name) {
        ColumnProfile profile = new ColumnProfile();
        List<StrayValue> found = new ArrayList<>();
        for (CsvFile file : files) {
            List<String> column = columnsNamed.apply(file, name);
            if (found.isEmpty() && !column.isEmpty()) {
                profile.add(typical, file, () -> "");
                FileScan.all(file, column, (row, reader) -> {
                    String text = Objects.toString(row.get(0), "");
                    profile.add(text, file, () -> "");
                    if (profile.isText()) {
                        found.add(new StrayValue(type, file.file().shown() + ", " + reader.place(), text));
                    }
                    return found.isEmpty();
                });
            }
        }
        return found.stream().findFirst();
    }

    private static boolean isNumber(String text) {
        return Numbers.parse(text, '.', false) != null || Numbers.parse(text, ',', false) != null;
    }

    private static boolean isDate(String text) {
        return Times.date(text, DateOrder.DAY_FIRST) != null || Times.date(text, DateOrder.MONTH_FIRST) != null;
    }
}
