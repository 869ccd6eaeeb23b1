package org.flinkcypher.jobs.terminal;

import com.google.common.io.FileBackedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.jobs.output.ResultFormat;
import org.flinkcypher.jobs.output.ResultLayout;
import org.flinkcypher.jobs.output.ResultWriter;
import org.jspecify.annotations.Nullable;

/**
 * Writes results to one stream. Several queries take turns: each has its whole answer in one piece, or in {@code watch}
 * each of its snapshots.
 */
public final class StreamDisplay implements Display {
    /** For all queries together. */
    private static final int HELD_IN_MEMORY = 16 << 20;

    private final OutputStream out;
    private final ResultFormat format;
    private final List<Part> parts = new ArrayList<>();
    private boolean owesFlush;

    public StreamDisplay(OutputStream out, ResultFormat format, List<ResultLayout> layouts) {
        this.out = out;
        this.format = format;
        layouts.forEach(layout -> parts.add(new Part(layout, HELD_IN_MEMORY / layouts.size())));
    }

    @Override
    public void show(int query, ResultMessage message) throws IOException {
        Part part = parts.get(query);
        if (message instanceof ResultMessage.Rows rows) {
            part.writer().write(rows.time(), rows.rows());
            part.hasNews = true;
        } else if (message instanceof ResultMessage.Failing) {
            part.failed = true;
        } else if (part.layout.changes() && (part.hasNews || part.layout.marks() || part.writer == null)) {
            part.writer().complete(message.time());
            part.release();
        }
    }

    @Override
    public void flush() throws IOException {
        if (owesFlush) {
            owesFlush = false;
            out.flush();
        }
    }

    @Override
    public void finish(boolean whole) throws IOException {
        try {
            if (whole) {
                for (Part part : parts) {
                    // A query that never had an answer must not seem to have an empty one.
                    if (!part.failed || part.writer != null) {
                        part.writer().finish();
                        part.release();
                    }
                }
            }
            flush();
        } finally {
            for (Part part : parts) {
                part.held.reset();
            }
        }
    }

    private final class Part {
        final ResultLayout layout;
        final FileBackedOutputStream held;
        boolean failed;
        boolean hasNews;
        private @Nullable ResultWriter writer;

        Part(ResultLayout layout, int bytesInMemory) {
            this.layout = layout;
            held = new FileBackedOutputStream(bytesInMemory);
        }

        /** Opened late, so that a job that fails at once writes no header. */
        ResultWriter writer() throws IOException {
            if (writer == null) {
                writer = format.open(layout.named() ? held : out, layout);
            }
            return writer;
        }

        void release() throws IOException {
            if (layout.named()) {
                try (InputStream written = held.asByteSource().openStream()) {
                    written.transferTo(out);
                }
                held.reset();
            }
            hasNews = false;
            owesFlush = true;
        }
    }
}
