package org.flinkcypher.jobs.source.file;

import java.io.Serializable;
import org.flinkcypher.graph.TextHint;
import org.flinkcypher.ir.Type;
import org.flinkcypher.jobs.source.cell.BadDataException;

/**
 * The value for which a CSV column that is mostly numbers, or mostly dates, is read as text.
 *
 * @param resembles {@link Type#NUMBER} or {@link Type#TEMPORAL}
 */
public record StrayValue(Type resembles, String place, String value) implements Serializable {
    public TextHint hint(String table, String property) {
        return new TextHint(
                table,
                property,
                resembles,
                "That is because of " + BadDataException.quote(value) + " in " + place
                        + ". Correct it, name it as a missing value under csv: {null: [...]}, or give the column a type under 'types'.");
    }
}
