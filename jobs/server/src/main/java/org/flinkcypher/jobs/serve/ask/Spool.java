package org.flinkcypher.jobs.serve.ask;

import com.google.common.io.CountingOutputStream;
import com.google.common.io.FileBackedOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicInteger;

/** Bytes that are written once and read many times. Few stay on the heap, and many go to a temporary file. */
public final class Spool implements AutoCloseable {
    private static final int MOST_BYTES_ON_HEAP = 1 << 18;

    private final FileBackedOutputStream bytes = new FileBackedOutputStream(MOST_BYTES_ON_HEAP);
    private final CountingOutputStream out = new CountingOutputStream(bytes);

    /** Its owner, and each open stream. */
    private final AtomicInteger users = new AtomicInteger(1);

    public OutputStream out() {
        return out;
    }

    public long size() {
        return out.getCount();
    }

    /** The stream stays whole even if the spool is closed before it. */
    public InputStream open() throws IOException {
        if (users.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
            throw new IOException("These bytes are no longer kept");
        }
        return new FilterInputStream(bytes.asByteSource().openStream()) {
            @Override
            public void close() throws IOException {
                super.close();
                Spool.this.close();
            }
        };
    }

    /** Call it once. */
    @Override
    public void close() {
        try {
            if (users.decrementAndGet() == 0) {
                bytes.reset();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
