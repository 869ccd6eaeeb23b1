package org.flinkcypher.jobs.source.file;

import java.io.IOException;

/** Makes each record of a CSV file into a row of other columns. */
abstract class DerivedRowReader implements RowReader {
    private final Row text;
    private final RowReader reader;

    DerivedRowReader(CsvFile csv, Chunk chunk, Row text) throws IOException {
        this.text = text;
        reader = csv.read(chunk, text);
    }

    abstract void fill(Row text);

    @Override
    public final boolean next() throws IOException {
        if (!reader.next()) {
            return false;
        }
        text.requireWhole();
        fill(text);
        return true;
    }

    @Override
    public final long position() {
        return reader.position();
    }

    @Override
    public final String place() {
        return reader.place();
    }

    @Override
    public final void close() throws IOException {
        reader.close();
    }
}
