package org.flinkcypher.jobs.source.mapping;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.flinkcypher.graph.Ids;
import org.flinkcypher.graph.change.KeySlot;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.cell.NullMarkers;
import org.flinkcypher.jobs.source.file.Row;
import org.jspecify.annotations.Nullable;

/** Reads an element's key, or an endpoint's, from one or more cells. */
final class KeyReader {
    private final List<String> names;
    private final int[] cells;
    private final List<KeyColumns> kinds;
    private final boolean fromCsv;
    private final boolean[] asText;
    private final boolean anyAsText;

    /**
     * @param cells -1 for a column that the file lacks
     * @param shown whether the key is also the property of an implied node
     */
    KeyReader(List<String> names, int[] cells, List<KeyColumns> kinds, boolean fromCsv, boolean shown) {
        this.names = names;
        this.cells = cells;
        this.kinds = kinds;
        this.fromCsv = fromCsv;
        asText = new boolean[cells.length];
        boolean any = false;
        for (int part = 0; part < cells.length; part++) {
            asText[part] = shown && kinds.get(part).areText();
            any |= asText[part];
        }
        anyAsText = any;
    }

    /** False if a cell is empty. */
    boolean read(Row row, KeySlot slot) {
        if (!anyAsText && cells.length <= 2 && isLong(row, 0) && isLong(row, cells.length - 1)) {
            if (cells.length == 1) {
                slot.set(row.longAt(cells[0]));
            } else {
                slot.set(row.longAt(cells[0]), row.longAt(cells[1]));
            }
            return true;
        }
        Object key = cells.length == 1 ? asShown(row, 0) : composite(row);
        if (key != null) {
            slot.setAsWritten(key);
        }
        return key != null;
    }

    private @Nullable List<Object> composite(Row row) {
        List<Object> parts = new ArrayList<>(cells.length);
        for (int part = 0; part < cells.length; part++) {
            Object key = asShown(row, part);
            if (key == null) {
                return null;
            }
            parts.add(key);
        }
        return parts;
    }

    private @Nullable Object asShown(Row row, int part) {
        Object key = part(row, part);
        if (key == null) {
            return null;
        }
        return asText[part] ? Ids.canonical(key).toString() : Ids.canonical(key);
    }

    /** Whether no cell holds more than a word for a missing value. */
    boolean isBlank(Row row) {
        return IntStream.of(cells)
                .filter(cell -> cell >= 0)
                .mapToObj(row::get)
                .allMatch(cell -> cell == null || cell.toString().isBlank() || NullMarkers.isOne(cell));
    }

    /** False where the row has text for a key that is declared an integer. */
    boolean mayFit(Row row) {
        return IntStream.range(0, cells.length)
                .allMatch(part -> cells[part] < 0
                        || !(row.get(cells[part]) instanceof String text)
                        || kinds.get(part).mayHold(text));
    }

    BadDataException missing(Row row) {
        int part = 0;
        while (part < cells.length - 1 && part(row, part) != null) {
            part++;
        }
        return new BadDataException("The key is empty").in(names.get(part));
    }

    private boolean isLong(Row row, int part) {
        return cells[part] >= 0 && row.isLong(cells[part]);
    }

    private @Nullable Object part(Row row, int part) {
        Object cell = cells[part] < 0 ? null : row.get(cells[part]);
        try {
            if (cell instanceof String text) {
                if (kinds.get(part).isPlainText(text)) {
                    return text;
                }
                return kinds.get(part).isMissing(text, fromCsv)
                        ? null
                        : kinds.get(part).key(text, fromCsv);
            }
            if (cell instanceof List<?> || cell instanceof Map<?, ?>) {
                throw new BadDataException(
                        BadDataException.quote(cell) + " cannot be a key, which is an integer or text");
            }
            return cell;
        } catch (BadDataException bad) {
            throw bad.in(names.get(part));
        }
    }
}
