package org.flinkcypher.jobs.columnar;

import java.io.EOFException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.flinkcypher.ir.Type;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.file.Chunk;
import org.flinkcypher.jobs.source.file.DataFile;
import org.flinkcypher.jobs.source.file.FileFormat;
import org.flinkcypher.jobs.source.file.Row;
import org.flinkcypher.jobs.source.file.RowReader;
import org.flinkcypher.jobs.source.file.TableFile;

/**
 * An Arrow IPC file or stream as a table. Its chunks are ranges of messages.
 *
 * @param schema as an IPC message
 * @param parts the dictionaries and record batches, in the order in which they take effect
 */
public record ArrowFile(DataFile file, Map<String, Type> types, byte[] schema, List<Part> parts) implements TableFile {
    private static final String MAGIC = "ARROW1";

    /** A message: where it starts, and its rows, which are none for a dictionary. */
    record Part(long offset, boolean isDictionary, long rows) implements Serializable {}

    /** A message's metadata, and where its body starts. */
    record Header(Message message, long body) {}

    /** Found by the service loader. */
    public static final class Format implements FileFormat {
        @Override
        public List<String> extensions() {
            return List.of("arrow", "arrows", "feather", "ipc");
        }

        @Override
        public TableFile inspect(DataFile file) throws IOException {
            return ArrowFile.inspect(file);
        }
    }

    private static ArrowFile inspect(DataFile file) throws IOException {
        try (FileBytes bytes = new FileBytes(file)) {
            List<Part> parts = new ArrayList<>();
            Schema schema = bytes.startsWith(MAGIC) ? readFooter(bytes, parts) : scanStream(bytes, parts);
            Map<String, Type> types = new LinkedHashMap<>();
            for (Field field : schema.getFields()) {
                if (types.put(field.getName(), ArrowCells.typeOf(field)) != null) {
                    throw new IOException("Two columns have the name " + BadDataException.quote(field.getName()));
                }
            }
            return new ArrowFile(file, types, schema.serializeAsMessage(), parts);
        } catch (RuntimeException e) {
            throw FileBytes.damaged("Arrow", e);
        }
    }

    private static Schema readFooter(FileBytes bytes, List<Part> parts) throws IOException {
        if (!bytes.endsWith(MAGIC)) {
            throw new EOFException("The Arrow file has no footer: it is cut short");
        }
        long end = bytes.size() - MAGIC.length() - Integer.BYTES;
        int length = bytes.readInt(end);
        Footer footer = Footer.getRootAsFooter(ByteBuffer.wrap(bytes.read(end - length, length)));
        for (int i = 0; i < footer.dictionariesLength(); i++) {
            parts.add(new Part(footer.dictionaries(i).offset(), true, 0));
        }
        for (int i = 0; i < footer.recordBatchesLength(); i++) {
            long offset = footer.recordBatches(i).offset();
            parts.add(part(offset, readHeader(bytes, offset).message()));
        }
        return convert(footer.schema());
    }

    private static Schema scanStream(FileBytes bytes, List<Part> parts) throws IOException {
        if (bytes.size() < 8 || bytes.readInt(0) != MessageSerializer.IPC_CONTINUATION_TOKEN) {
            throw new IOException(
                    bytes.startsWith("FEA1") ? "Version 1 of Feather is not supported" : "It is not an Arrow IPC file");
        }
        Header first = readHeader(bytes, 0);
        long offset = first.body();
        while (offset < bytes.size() && bytes.readInt(offset + Integer.BYTES) != 0) {
            Header header = readHeader(bytes, offset);
            parts.add(part(offset, header.message()));
            offset = header.body() + header.message().bodyLength();
        }
        if (first.message().headerType() != MessageHeader.Schema) {
            throw new IOException("It is not an Arrow IPC file");
        }
        return convert((org.apache.arrow.flatbuf.Schema) first.message().header(new org.apache.arrow.flatbuf.Schema()));
    }

    private static Schema convert(org.apache.arrow.flatbuf.Schema stored) throws IOException {
        // Arrow's Java library takes no notice of the byte order, and would read other numbers.

        if (stored.endianness() != Endianness.Little) {
            throw new IOException(
                    "Big-endian Arrow files are not supported. Write it again on a little-endian machine, or as Parquet");
        }
        return new Schema(IntStream.range(0, stored.fieldsLength())
                .mapToObj(field -> NarrowDecimals.convert(stored.fields(field)))
                .toList());
    }

    static Header readHeader(FileBytes bytes, long offset) throws IOException {
        long start = bytes.readInt(offset) == MessageSerializer.IPC_CONTINUATION_TOKEN ? offset + 8 : offset + 4;
        int length = bytes.readInt(start - Integer.BYTES);
        Message message = Message.getRootAsMessage(ByteBuffer.wrap(bytes.read(start, length)));
        if (message.bodyLength() < 0 || message.bodyLength() > bytes.size() - start - length) {
            throw new EOFException("The file ends too early");
        }
        return new Header(message, start + length);
    }

    private static Part part(long offset, Message message) {
        boolean isDictionary = message.headerType() == MessageHeader.DictionaryBatch;
        return new Part(
                offset, isDictionary, isDictionary ? 0 : ((RecordBatch) message.header(new RecordBatch())).length());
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
    public long rows() {
        return parts.stream().mapToLong(Part::rows).sum();
    }

    @Override
    public List<Chunk> chunks() {
        return RowGroupChunks.of(parts.stream().mapToLong(Part::rows).toArray());
    }

    @Override
    public RowReader read(Chunk chunk, Row row) throws IOException {
        List<Part> needed = new ArrayList<>();
        for (int i = 0; i < Math.min(chunk.end(), parts.size()); i++) {
            if (i >= chunk.start() || parts.get(i).isDictionary()) {
                needed.add(parts.get(i));
            }
        }
        Schema fields = Schema.deserializeMessage(ByteBuffer.wrap(schema));
        return new ArrowRowReader(new ArrowBatches(new FileBytes(file), fields, row.columns(), needed), chunk, row);
    }
}
