package org.flinkcypher.state.page;

import java.util.HashMap;
import java.util.Map;
import org.flinkcypher.state.column.ObjectCodec;
import org.flinkcypher.state.csr.Csr;
import org.flinkcypher.state.table.RowTable;

/** The state of one subtask: CSRs and tables by name. Asking for a name twice gives the same object. */
public class StateSpace {
    private final Map<String, Csr> csrs = new HashMap<>();
    private final Map<String, RowTable> tables = new HashMap<>();

    protected StateSpace() {}

    /** State that no checkpoint holds. */
    public static StateSpace inMemory() {
        return new StateSpace();
    }

    public Csr csr(String name, int width) {
        return csrs.computeIfAbsent(name, unused -> new Csr(width));
    }

    /** A table whose cells hold values only. */
    public RowTable table(String name, int keyWidth, int cellCount) {
        return tables.computeIfAbsent(name, unused -> new RowTable(keyWidth, cellCount));
    }

    /** A table whose cells may also hold mutable objects, which the given codec encodes. */
    public RowTable table(String name, int keyWidth, int cellCount, ObjectCodec mutableCodec) {
        return table(name, keyWidth, cellCount);
    }

    /** Writes what has changed. Call it before each checkpoint. */
    public void flush() {}

    /** Empties every CSR and table. */
    public void clear() {
        csrs.values().forEach(Csr::clear);
        tables.values().forEach(RowTable::clear);
    }

    /** An estimate of the size of all state, in memory or not. */
    public long sizeInBytes() {
        return 0;
    }
}
