package org.flinkcypher.jobs.columnar;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.flinkcypher.ir.Type;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.file.Chunk;
import org.flinkcypher.jobs.source.file.DataFile;
import org.flinkcypher.jobs.source.file.FileFormat;
import org.flinkcypher.jobs.source.file.Row;
import org.flinkcypher.jobs.source.file.RowReader;
import org.flinkcypher.jobs.source.file.TableFile;

/** A Parquet file as a table. Its chunks are ranges of row groups. */
public record ParquetFile(DataFile file, Map<String, Type> types, long rows, List<Chunk> chunks) implements TableFile {
    static final String MAGIC = "PAR1";

    /** Found by the service loader. */
    public static final class Format implements FileFormat {
        @Override
        public List<String> extensions() {
            return List.of("parquet", "parq", "pq");
        }

        @Override
        public TableFile inspect(DataFile file) throws IOException {
            return ParquetFile.inspect(file);
        }
    }

    private static ParquetFile inspect(DataFile file) throws IOException {
        try (FileBytes bytes = new FileBytes(file)) {
            ParquetMetadata footer = readFooter(bytes);
            Map<String, Type> types = new LinkedHashMap<>();
            for (org.apache.parquet.schema.Type field :
                    footer.getFileMetaData().getSchema().getFields()) {
                if (types.put(field.getName(), ParquetConverters.typeOf(field)) != null) {
                    throw new IOException("Two columns have the name " + BadDataException.quote(field.getName()));
                }
            }
            List<BlockMetaData> groups = footer.getBlocks();
            return new ParquetFile(
                    file,
                    types,
                    groups.stream().mapToLong(BlockMetaData::getRowCount).sum(),
                    RowGroupChunks.of(groups.stream()
                            .mapToLong(BlockMetaData::getRowCount)
                            .toArray()));
        }
    }

    static ParquetMetadata readFooter(FileBytes bytes) throws IOException {
        if (bytes.endsWith("PARE")) {
            throw new IOException("The Parquet file is encrypted, which is not supported");
        }
        if (!bytes.endsWith(MAGIC)) {
            throw bytes.startsWith(MAGIC)
                    ? new EOFException("The Parquet file has no footer: it is cut short")
                    : new IOException("It is not a Parquet file");
        }
        long end = bytes.size() - MAGIC.length() - Integer.BYTES;
        int length = bytes.readInt(end);
        try {
            return new ParquetMetadataConverter()
                    .readParquetMetadata(
                            new ByteArrayInputStream(bytes.read(end - length, length)),
                            ParquetMetadataConverter.NO_FILTER);
        } catch (RuntimeException e) {
            throw FileBytes.damaged("Parquet", e);
        }
    }

    @Override
    public List<String> columns() {
        return List.copyOf(types.keySet());
    }

    @Override
    public Type type(String column) {
        return types.getOrDefault(column, Type.STORED);
    }

    @Override
    public RowReader read(Chunk chunk, Row row) throws IOException {
        FileBytes bytes = new FileBytes(file);
        try {
            return new ParquetRowReader(bytes, chunk, row);
        } catch (IOException | RuntimeException e) {
            bytes.close();
            throw e;
        }
    }
}
