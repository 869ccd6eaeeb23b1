package org.flinkcypher.jobs.serve.link;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The bytes of the events that a server has yet to fetch. They wait in a file, so that the job never waits for the server. */
final class Outbox extends OutputStream {
    /** Flink's RPC takes ten times as much. */
    private static final int MOST_BYTES_AT_ONCE = 1 << 20;

    private final FileChannel file;
    private long taken;

    Outbox(Path folder) throws IOException {
        file = FileChannel.open(
                Files.createTempFile(folder, "flink-cypher", ".events"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        Channels.newOutputStream(file).write(bytes, offset, length);
    }

    /** Counted from when it was last empty. */
    long size() throws IOException {
        return file.size();
    }

    byte[] take() throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate((int) Math.min(MOST_BYTES_AT_ONCE, size() - taken));
        while (bytes.hasRemaining()) {
            taken += file.read(bytes, taken);
        }
        if (taken == size()) {
            file.truncate(0);
            taken = 0;
        }
        return bytes.array();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
