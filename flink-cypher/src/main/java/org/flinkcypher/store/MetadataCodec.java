package org.flinkcypher.store;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.flinkcypher.error.RestoreException;
import org.flinkcypher.value.ValueCodec;

/** Encodes the small records that checkpoints hold beside the rows. Each starts with the version of all our state. */
public final class MetadataCodec {
    static final int VERSION = 2;

    public interface Writer<T> {
        void write(T value, DataOutput out) throws IOException;
    }

    public interface Reader<T> {
        T read(DataInput in) throws IOException;
    }

    private MetadataCodec() {}

    public static <T> byte[] encode(T metadata, Writer<T> writer) {
        ByteArrayDataOutput out = ByteStreams.newDataOutput();
        out.writeInt(VERSION);
        try {
            writer.write(metadata, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    /** The format in which the metadata was written. Release 0.1.0 wrote format 1. */
    public static int versionOf(byte[] metadata) {
        return ByteStreams.newDataInput(metadata).readInt();
    }

    public static <T> T decode(byte[] bytes, Reader<T> reader) {
        try {
            DataInput in = ByteStreams.newDataInput(bytes);
            int version = in.readInt();
            if (version > VERSION) {
                throw new RestoreException("The savepoint has format version " + version
                        + ", and this release reads up to version " + VERSION + ". Use the release that wrote it.");
            }
            return reader.read(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Unlike {@link DataOutput#writeUTF}, takes a text of any length. */
    public static void writeText(String text, DataOutput out) throws IOException {
        ValueCodec.INSTANCE.write(text, out);
    }

    public static String readText(DataInput in) throws IOException {
        return (String) ValueCodec.INSTANCE.read(in);
    }

    public static <T> void writeList(Collection<T> items, Writer<T> writer, DataOutput out) throws IOException {
        out.writeInt(items.size());
        for (T item : items) {
            writer.write(item, out);
        }
    }

    public static <T> List<T> readList(Reader<T> reader, DataInput in) throws IOException {
        List<T> items = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            items.add(reader.read(in));
        }
        return items;
    }
}
