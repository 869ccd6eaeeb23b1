package org.flinkcypher.jobs.columnar;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.flatbuf.BodyCompression;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowBodyCompression;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Loads record batches, but unlike Arrow's own readers only the bytes of the wanted columns. */
final class ArrowBatches extends ArrowReader {
    private final FileBytes bytes;
    private final Schema stored;
    private final List<String> wanted;
    private final Iterator<ArrowFile.Part> parts;
    private long bytesRead;

    ArrowBatches(FileBytes bytes, Schema stored, List<String> wanted, List<ArrowFile.Part> parts) {
        super(new RootAllocator(), CommonsCompressionFactory.INSTANCE);
        this.bytes = bytes;
        this.stored = stored;
        this.wanted = wanted;
        this.parts = parts.iterator();
    }

    @Override
    protected Schema readSchema() {
        return new Schema(stored.getFields().stream()
                .filter(field -> wanted.contains(field.getName()))
                .toList());
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        prepareLoadNextBatch();
        while (parts.hasNext()) {
            ArrowFile.Part part = parts.next();
            ArrowFile.Header header = ArrowFile.readHeader(bytes, part.offset());
            if (!part.isDictionary()) {
                new Projection((RecordBatch) header.message().header(new RecordBatch()), header.body()).load();
                return true;
            }
            if (getDictionaryIds().contains(((DictionaryBatch) header.message().header(new DictionaryBatch())).id())) {
                try (ArrowBuf body = read(header.body(), header.message().bodyLength())) {
                    // The batch takes over one reference, unless it fails.
                    body.getReferenceManager().retain();
                    loadDictionary(MessageSerializer.deserializeDictionaryBatch(header.message(), body));
                }
            }
        }
        return false;
    }

    @Override
    public long bytesRead() {
        return bytesRead;
    }

    @Override
    protected void closeReadSource() throws IOException {
        bytes.close();
    }

    private ArrowBuf read(long offset, long length) throws IOException {
        byte[] read = bytes.read(offset, length);
        ArrowBuf buffer = allocator.buffer(length);
        buffer.writeBytes(read);
        bytesRead += length;
        return buffer;
    }

    /** Walks a batch's nodes and buffers, which list all fields depth first, and keeps those of the wanted ones. */
    private final class Projection {
        private final RecordBatch batch;
        private final long body;
        private final List<ArrowFieldNode> nodes = new ArrayList<>();
        private final List<ArrowBuf> buffers = new ArrayList<>();
        private final List<Long> variadicCounts = new ArrayList<>();
        private int nextNode;
        private int nextBuffer;
        private int nextVariadic;

        Projection(RecordBatch batch, long body) {
            this.batch = batch;
            this.body = body;
        }

        void load() throws IOException {
            try {
                for (Field field : stored.getFields()) {
                    visit(field, wanted.contains(field.getName()));
                }
                BodyCompression codec = batch.compression();
                loadRecordBatch(new ArrowRecordBatch(
                        Math.toIntExact(batch.length()),
                        nodes,
                        buffers,
                        codec == null
                                ? NoCompressionCodec.DEFAULT_BODY_COMPRESSION
                                : new ArrowBodyCompression(codec.codec(), codec.method()),
                        variadicCounts,
                        true));
            } finally {
                buffers.forEach(ArrowBuf::close);
            }
        }

        private void visit(Field field, boolean keep) throws IOException {
            boolean isEncoded = field.getDictionary() != null;
            ArrowType type = isEncoded ? field.getDictionary().getIndexType() : field.getType();
            FieldNode node = batch.nodes(nextNode++);
            if (keep) {
                nodes.add(new ArrowFieldNode(node.length(), node.nullCount()));
            }
            long count = TypeLayout.getTypeBufferCount(type);
            if (type instanceof ArrowType.Utf8View || type instanceof ArrowType.BinaryView) {
                long variadic = batch.variadicBufferCounts(nextVariadic++);
                count += variadic;
                if (keep) {
                    variadicCounts.add(variadic);
                }
            }
            for (long i = 0; i < count; i++) {
                Buffer buffer = batch.buffers(nextBuffer++);
                if (keep) {
                    buffers.add(read(body + buffer.offset(), buffer.length()));
                }
            }
            for (Field child : isEncoded ? List.<Field>of() : field.getChildren()) {
                visit(child, keep);
            }
        }
    }
}
