package org.flinkcypher.jobs.source.reader;

import java.io.Serializable;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.graph.change.SourceMessage;

/** What a job reads of a source that ends, cut into numbered parts that are handed out in order. */
public interface Parts extends Serializable {
    /** A gauge of each reader: 1 from its start until it has reached its end, and otherwise 0. */
    String READING_METRIC = "reading";

    /** Reads one part. Between calls nothing is held back, so its position can be saved. */
    interface Cursor extends AutoCloseable {
        /** Emits the next records, and returns false if they were the last. */
        boolean advance(Consumer<SourceMessage> out);

        long position();

        @Override
        void close();
    }

    int size();

    /** The tables that have no row of the first snapshot in this part or a later one. */
    List<Integer> loadedBefore(int part);

    /** Goes on after a saved position, or from the start for 0. */
    Cursor open(int part, long position);

    /** The same for the same parts in the same order, wherever the files have moved. */
    long fingerprint();

    /** Adds one Flink source, whose subtasks share the parts. */
    default DataStream<SourceMessage> addTo(StreamExecutionEnvironment environment, String name) {
        return environment
                .fromSource(new ChunkSource(this), WatermarkStrategy.noWatermarks(), name, GraphSource.MESSAGES)
                .uid("source " + name);
    }

    /** Reads all parts without Flink, on all cores. */
    default void read(Consumer<SourceMessage> out) {
        AtomicInteger next = new AtomicInteger();
        IntStream.range(0, size()).parallel().forEach(unused -> {
            try (Cursor cursor = open(next.getAndIncrement(), 0)) {
                boolean more = true;
                while (more) {
                    more = cursor.advance(out);
                }
            }
        });
    }
}
