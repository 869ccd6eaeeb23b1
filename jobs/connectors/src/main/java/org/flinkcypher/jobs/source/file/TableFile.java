package org.flinkcypher.jobs.source.file;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.flinkcypher.ir.Type;

/** A file whose format and columns are known. */
public interface TableFile extends Serializable {
    DataFile file();

    /** Distinct names, in order. An empty name is a column that cannot be read. */
    List<String> columns();

    /** A guarantee for all values of the column, or {@link Type#STORED}. */
    Type type(String column);

    /** About how many rows the file has. */
    long rows();

    /** The parts that can be read in parallel. */
    default List<Chunk> chunks() throws IOException {
        return List.of(Chunk.WHOLE);
    }

    /** Reads the columns that {@code row} names, which are among {@link #columns} unless the file is open. */
    RowReader read(Chunk chunk, Row row) throws IOException;

    /** Whether rows may have other columns than {@link #columns}. */
    default boolean isOpen() {
        return false;
    }
}
