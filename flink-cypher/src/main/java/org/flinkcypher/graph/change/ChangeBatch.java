package org.flinkcypher.graph.change;

import java.util.List;
import org.flinkcypher.graph.Field;
import org.flinkcypher.state.column.Batch;

/**
 * Changes of one table, which a {@link ChangeBuilder} makes. The columns of {@code rows} are those named here, followed
 * by the table's {@link #valueFields} and, from some sources, by {@link Details}. A row's weight is its operation.
 *
 * @param table the table's place among those that the job reads
 * @param claims rows of (hashed node id, its check, the time until which it is in use)
 */
public record ChangeBatch(int table, Batch rows, Batch claims) implements SourceMessage {
    public static final int TIME = 0;
    public static final int ORIGIN = 1;
    public static final int OFFSET = 2;
    public static final int ID = 3;
    public static final int CHECK = 4;
    public static final int START = 5;
    public static final int END = 6;

    /** Null, or the list of properties that an {@link #UPSERT} keeps or a {@link #PATCH} changes. */
    public static final int NAMES = 7;

    public static final int FIRST_VALUE = 8;

    public static final long UPSERT = 1;
    public static final long DELETE = -1;
    public static final long PATCH = 2;

    public static final int CLAIM_WIDTH = 3;
    public static final Batch NO_CLAIMS = Batch.empty(CLAIM_WIDTH);

    /** The fields that need a column of their own: all but the three ids, which every change has. */
    public static List<Field> valueFields(List<Field> fields) {
        return fields.stream()
                .filter(field -> !List.of(Field.ID, Field.START, Field.END).contains(field))
                .distinct()
                .toList();
    }

    /** The columns that hold the given fields, in batches made for {@code valueFields}. */
    public static int[] columnsOf(List<Field> fields, List<Field> valueFields) {
        return fields.stream()
                .mapToInt(field -> switch (field.kind()) {
                    case ID -> ID;
                    case START -> START;
                    case END -> END;
                    default -> FIRST_VALUE + valueFields.indexOf(field);
                })
                .toArray();
    }
}
