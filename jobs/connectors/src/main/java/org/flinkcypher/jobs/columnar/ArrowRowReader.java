package org.flinkcypher.jobs.columnar;

import java.io.IOException;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.file.Chunk;
import org.flinkcypher.jobs.source.file.Row;
import org.flinkcypher.jobs.source.file.RowReader;
import org.jspecify.annotations.Nullable;

/** Reads record batches row by row. */
final class ArrowRowReader implements RowReader {
    private final ArrowBatches batches;
    private final Row row;
    /** The columns that need no conversion, and null for the others. */
    private final @Nullable BigIntVector[] integers;

    private final ArrowCells.Reader[] readers;
    private int index;
    private int size;
    private long position;

    ArrowRowReader(ArrowBatches batches, Chunk chunk, Row row) {
        this.batches = batches;
        this.row = row;
        integers = new BigIntVector[row.columns().size()];
        readers = new ArrowCells.Reader[integers.length];
        position = chunk.first() - 1;
    }

    @Override
    public boolean next() throws IOException {
        int cell = 0;
        try {
            for (index++; index >= size; index = 0) {
                if (!loadBatch()) {
                    return false;
                }
            }
            position++;
            for (; cell < integers.length; cell++) {
                BigIntVector longs = integers[cell];
                if (longs != null && !longs.isNull(index)) {
                    row.setLong(cell, longs.get(index));
                } else {
                    row.set(cell, readers[cell].read(index));
                }
            }
            return true;
        } catch (BadDataException bad) {
            throw bad.in(row.columns().get(cell));
        } catch (RuntimeException e) {
            throw FileBytes.damaged("Arrow", e);
        }
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public void close() throws IOException {
        batches.close();
    }

    private boolean loadBatch() throws IOException {
        size = 0;
        if (!batches.loadNextBatch()) {
            return false;
        }
        VectorSchemaRoot batch = batches.getVectorSchemaRoot();
        for (int cell = 0; cell < integers.length; cell++) {
            FieldVector vector = batch.getVector(row.columns().get(cell));
            boolean isPlain =
                    vector.getField().getDictionary() == null && !NarrowDecimals.standsForOne(vector.getField());
            integers[cell] = isPlain && vector instanceof BigIntVector longs ? longs : null;
            readers[cell] = ArrowCells.reader(vector, batches);
        }
        size = batch.getRowCount();
        return true;
    }
}
