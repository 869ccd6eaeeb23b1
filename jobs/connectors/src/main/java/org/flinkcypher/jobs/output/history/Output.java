package org.flinkcypher.jobs.output.history;

import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.util.function.ThrowingConsumer;
import org.flinkcypher.jobs.output.Outgoing;
import org.jspecify.annotations.Nullable;

/**
 * A folder or a topic, as one writer sees it. Rows are first staged where no reader sees them and a checkpoint keeps
 * them, and later committed. Only {@link #claim} and {@link #commit} disturb another writer.
 */
public interface Output extends Closeable {
    /** Travels with the job. */
    interface Opener extends Serializable {
        Output open(Writer writer) throws IOException;
    }

    /**
     * @param history the same for a job and all that resume from it
     * @param restarted whether the job has recovered from a failure, and so has written here before
     * @param state null unless the output asked for keyed state
     */
    record Writer(
            String history, boolean restarted, @Nullable KeyedStateStore state) {
        public static final Writer NONE = new Writer("", false, null);
    }

    OutputRecord look() throws Exception;

    /** Whether its oldest rows have expired, which its readers may still hold. */
    boolean isTrimmed() throws Exception;

    /** Passes on every committed row that is left, without its time. */
    void readAll(ThrowingConsumer<Outgoing, Exception> rows) throws Exception;

    /** Refuses an output that release 0.1.0 has not written exactly up to this checkpoint and snapshot. */
    void requireEndsAt(long checkpoint, long snapshot) throws Exception;

    /** Takes what an operator upstream has prepared, and returns a name for it that outlives this process. */
    String stage(String query, byte[] rows) throws Exception;

    boolean isStaged(String name) throws Exception;

    /** Forgets what was staged and will not be committed. */
    void drop(String name) throws Exception;

    /**
     * Shuts out every other writer, and replaces the record.
     *
     * @param staged all that this writer has staged up to the checkpoint; whatever else was staged by then is dropped
     * @return false, with no row changed, if the output no longer has the record {@code before}
     */
    boolean claim(OutputRecord before, OutputRecord after, List<String> staged, long checkpoint) throws Exception;

    /**
     * Adds rows and replaces the record: both or neither.
     *
     * @return false, with no row changed, if another writer has claimed the output
     */
    boolean commit(OutputRecord before, OutputRecord after, List<String> staged) throws Exception;
}
