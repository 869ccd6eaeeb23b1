package org.flinkcypher.jobs.columnar;

import com.google.common.io.ByteStreams;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.flink.core.fs.FSDataInputStream;
import org.flinkcypher.jobs.source.file.DataFile;

/** Reads ranges of a file, which its own, possibly damaged, metadata names. */
final class FileBytes implements Closeable {
    private final FSDataInputStream in;
    private final long size;

    FileBytes(DataFile file) throws IOException {
        in = file.open();
        size = file.size();
    }

    /** What the format libraries throw at bytes that they do not expect. */
    static IOException damaged(String format, RuntimeException cause) {
        return new IOException(
                "The " + format + " file is damaged" + (cause.getMessage() == null ? "" : ": " + cause.getMessage()),
                cause);
    }

    long size() {
        return size;
    }

    byte[] read(long offset, long length) throws IOException {
        if (offset < 0 || length < 0 || length > size - offset) {
            throw new EOFException("The file ends too early");
        }
        if (length > Integer.MAX_VALUE - 8) {
            throw new IOException("One column of one batch or row group has more than 2 GB");
        }
        byte[] bytes = new byte[(int) length];
        if (length > 0) {
            in.seek(offset);
            ByteStreams.readFully(in, bytes);
        }
        return bytes;
    }

    int readInt(long offset) throws IOException {
        return ByteBuffer.wrap(read(offset, Integer.BYTES))
                .order(ByteOrder.LITTLE_ENDIAN)
                .getInt();
    }

    boolean startsWith(String magic) throws IOException {
        return has(0, magic);
    }

    boolean endsWith(String magic) throws IOException {
        return has(size - magic.length(), magic);
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private boolean has(long offset, String magic) throws IOException {
        return size >= magic.length()
                && Arrays.equals(read(offset, magic.length()), magic.getBytes(StandardCharsets.US_ASCII));
    }
}
