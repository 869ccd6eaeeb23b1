package org.flinkcypher.graph.change;

import java.util.Arrays;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;

/** The columns that follow the values of a {@link ChangeBatch} whose source knows more of its changes than a file does. */
public enum Details {
    /** The time from which {@code retain} counts. */
    SINCE,
    /** When the record was written to its topic. */
    WRITTEN,
    /** The two halves of a {@link LogPosition}. */
    MAJOR,
    MINOR,
    /** Null, or the texts for an {@link Overdue}. */
    RECORD;

    public static final int WIDTH = values().length;

    /** This column's place in a batch of the given width, details included. */
    @SuppressWarnings("EnumOrdinal")
    public int in(int width) {
        return width - WIDTH + ordinal();
    }

    public Column of(Batch detailed) {
        return detailed.column(in(detailed.width()));
    }

    /** Gives changes without details the ones that change nothing. */
    public static Batch addTo(Batch changes) {
        int size = changes.size();
        int width = changes.width() + WIDTH;
        Column[] columns = Arrays.copyOf(changes.columns(), width);
        columns[SINCE.in(width)] = changes.column(ChangeBatch.TIME);
        columns[WRITTEN.in(width)] = Column.constant(Snapshots.INITIAL, size);
        columns[MAJOR.in(width)] = Column.constant(LogPosition.NONE.major(), size);
        columns[MINOR.in(width)] = Column.constant(LogPosition.NONE.minor(), size);
        columns[RECORD.in(width)] = Column.constant(null, size);
        return new Batch(columns, changes.weights(), size);
    }
}
