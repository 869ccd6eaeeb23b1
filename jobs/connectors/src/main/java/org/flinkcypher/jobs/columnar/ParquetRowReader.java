package org.flinkcypher.jobs.columnar;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.file.Chunk;
import org.flinkcypher.jobs.source.file.Row;
import org.flinkcypher.jobs.source.file.RowReader;
import org.jspecify.annotations.Nullable;

/** Reads the wanted columns of some row groups, and no other bytes of them. */
final class ParquetRowReader implements RowReader {
    private final FileBytes bytes;
    private final Row row;
    private final MessageType wanted;
    private final MessageColumnIO assembly;
    private final Materializer materializer;
    private final Iterator<BlockMetaData> groups;
    private @Nullable RecordReader<Row> records;
    private long rowsLeft;
    private long position;
    private @Nullable BadDataException fault;

    ParquetRowReader(FileBytes bytes, Chunk chunk, Row row) throws IOException {
        this.bytes = bytes;
        this.row = row;
        ParquetMetadata footer = ParquetFile.readFooter(bytes);
        MessageType schema = footer.getFileMetaData().getSchema();
        List<Type> fields = new ArrayList<>(schema.getFields());
        fields.removeIf(field -> !row.columns().contains(field.getName()));
        wanted = new MessageType(schema.getName(), fields);
        assembly = new ColumnIOFactory(footer.getFileMetaData().getCreatedBy()).getColumnIO(wanted, schema);
        materializer = new Materializer();
        groups = footer.getBlocks().stream()
                .limit(chunk.end())
                .skip(chunk.start())
                .iterator();
        position = chunk.first() - 1;
    }

    @Override
    public boolean next() throws IOException {
        fault = null;
        try {
            while (rowsLeft == 0) {
                if (!groups.hasNext()) {
                    return false;
                }
                open(groups.next());
            }
            rowsLeft--;
            position++;
            row.clear();
            Objects.requireNonNull(records).read();
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        } catch (RuntimeException e) {
            throw FileBytes.damaged("Parquet", e);
        }
        if (fault != null) {
            throw fault;
        }
        return true;
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }

    private void open(BlockMetaData group) throws IOException {
        rowsLeft = group.getRowCount();
        if (rowsLeft == 0) {
            return;
        }
        Map<ColumnPath, PageReader> pages = new HashMap<>();
        for (ColumnChunkMetaData column : group.getColumns()) {
            if (wanted.containsField(column.getPath().toArray()[0])) {
                pages.put(
                        column.getPath(),
                        new ParquetPages(column, bytes.read(column.getStartingPos(), column.getTotalSize())));
            }
        }
        records = assembly.getRecordReader(new RowGroup(pages, rowsLeft), materializer);
    }

    private record RowGroup(Map<ColumnPath, PageReader> pages, long rows) implements PageReadStore {
        @Override
        public PageReader getPageReader(ColumnDescriptor column) {
            return Objects.requireNonNull(pages.get(ColumnPath.get(column.getPath())), "a column is missing");
        }

        @Override
        public long getRowCount() {
            return rows;
        }
    }

    private final class Materializer extends RecordMaterializer<Row> {
        private final ParquetConverters.Fields root = new ParquetConverters.Fields(wanted, Cell::new);

        @Override
        public Row getCurrentRecord() {
            return row;
        }

        @Override
        public GroupConverter getRootConverter() {
            return root;
        }
    }

    private final class Cell implements ParquetConverters.Target {
        private final String column;
        private final int[] cells;

        Cell(String column) {
            this.column = column;
            cells = IntStream.range(0, row.columns().size())
                    .filter(cell -> row.columns().get(cell).equals(column))
                    .toArray();
        }

        @Override
        public void set(@Nullable Object value) {
            for (int cell : cells) {
                row.set(cell, value);
            }
        }

        @Override
        public void setLong(long value) {
            for (int cell : cells) {
                row.setLong(cell, value);
            }
        }

        @Override
        public void fail(BadDataException bad) {
            fault = fault == null ? bad.in(column) : fault;
        }
    }
}
