package org.flinkcypher.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.LongFunction;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.ObjectCodec;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.state.table.RowTable;

/** Makes random changes to tables and to a map, and compares what they hold. Cell 0 is for a mutable object. */
@SuppressWarnings("UnnecessaryStringBuilder")
public final class TableModel {
    private static final ObjectCodec BUILDERS = new ObjectCodec() {
        @Override
        public void write(Object value, DataOutput out) throws IOException {
            out.writeUTF(value.toString());
        }

        @Override
        public Object read(DataInput in) throws IOException {
            return new StringBuilder(in.readUTF());
        }
    };

    private record Key(long routing, List<Object> columns) {}

    private final Random random;
    private final int keyWidth;
    private final int cells;
    private final int keyRange;
    private final Map<Key, Object[]> expected = new HashMap<>();

    public TableModel(Random random) {
        this.random = random;
        keyWidth = random.nextInt(3);
        cells = new int[] {2, 3, 14, 17}[random.nextInt(4)];
        keyRange = new int[] {2, 100, 3000}[random.nextInt(3)];
    }

    public RowTable open(StateSpace space) {
        return space.table("table", keyWidth, cells, BUILDERS);
    }

    /** Changes rows. The interruption runs while a row is held, as work on other state would. */
    public void change(LongFunction<RowTable> tableOfKey, Runnable interruption) {
        for (int i = random.nextInt(random.nextBoolean() ? 10 : 1500); i > 0; i--) {
            Key key = new Key(random.nextInt(keyRange), TestValues.row(random, keyWidth, 20, false));
            Column[] columns = key.columns().stream()
                    .map(value -> Column.constant(value, 2))
                    .toArray(Column[]::new);
            RowTable table = tableOfKey.apply(key.routing());
            RowTable.Row row;
            if (random.nextInt(3) == 0) {
                row = table.find(key.routing(), columns, 1);
                assertThat(row != null).isEqualTo(expected.containsKey(key));
            } else {
                row = table.findOrInsert(key.routing(), columns, 1);
                assertThat(row.isNew()).isEqualTo(expected.putIfAbsent(key, new Object[cells]) == null);
            }
            if (row != null) {
                if (random.nextInt(20) == 0) {
                    interruption.run();
                }
                visit(key, row, interruption);
            }
        }
    }

    /** Scans the tables, changing some rows on the way. */
    public void checkAll(List<RowTable> tables) {
        assertThat(tables.stream().mapToLong(RowTable::size).sum()).isEqualTo(expected.size());
        Set<Key> unseen = new HashSet<>(expected.keySet());
        for (RowTable table : tables) {
            table.scan(row -> {
                List<Object> columns = new ArrayList<>();
                for (int c = 0; c < keyWidth; c++) {
                    Column column = new Column(1);
                    row.appendKeyTo(c, column);
                    columns.add(column.get(0));
                }
                Key key = new Key(row.key(), columns);
                assertThat(unseen.remove(key)).isTrue();
                visit(key, row, () -> {});
            });
        }
        assertThat(unseen).isEmpty();
    }

    private void visit(Key key, RowTable.Row row, Runnable interruption) {
        Object[] values = expected.get(key);
        Column found = new Column(cells);
        found.add(values[0]);
        for (int cell = 1; cell < cells; cell++) {
            row.appendTo(cell, found);
        }
        Object[] boxed = new Object[cells];
        Arrays.setAll(boxed, found::get);
        assertThat(boxed).isEqualTo(values);
        assertThat(row.isNull(0)).isEqualTo(values[0] == null);
        int cell = 1 + random.nextInt(cells - 1);
        assertThat(row.get(cell)).isEqualTo(values[cell]);
        assertThat(row.same(cell, found, cell)).isTrue();
        switch (random.nextInt(8)) {
            case 0 -> {
                row.remove();
                expected.remove(key);
            }
            case 1 -> {
                values[cell] = TestValues.any(random, 100);
                row.set(cell, values[cell]);
            }
            case 2 -> {
                values[cell] = TestValues.any(random, 100);
                row.setFrom(cell, Column.constant(values[cell], 1), 0);
            }
            case 3 -> {
                values[cell] = Column.bitsOf(values[cell]) + 3;
                assertThat(row.addLong(cell, 3)).isEqualTo(values[cell]);
            }
            case 4 -> {
                if (values[0] == null) {
                    row.setMutable(0, new StringBuilder());
                    values[0] = "";
                }
                StringBuilder state = (StringBuilder) row.edit(0);
                assertThat(state).hasToString((String) values[0]);
                if (random.nextInt(5) == 0) {
                    interruption.run();
                }
                values[0] = state.append(random.nextInt(10)).toString();
            }
            default -> {}
        }
    }
}
