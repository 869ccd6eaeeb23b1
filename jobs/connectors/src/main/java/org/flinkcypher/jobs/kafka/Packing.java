package org.flinkcypher.jobs.kafka;

import org.apache.flink.util.function.ThrowingConsumer;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.jobs.output.Outgoing;
import org.flinkcypher.jobs.output.history.CommitterInput;

/** Gathers one query's records into chunks, and refuses one that is too large for its topic. */
final class Packing {
    private final OutputTopic topic;
    private final String query;
    private final ProducerSettings producer;
    private final ThrowingConsumer<CommitterInput, Exception> out;
    private final PackedRecords chunk = new PackedRecords();
    private long lastSnapshot = Snapshots.INITIAL;

    Packing(
            OutputTopic topic,
            String query,
            ProducerSettings producer,
            ThrowingConsumer<CommitterInput, Exception> out) {
        this.topic = topic;
        this.query = query;
        this.producer = producer;
        this.out = out;
    }

    void add(Outgoing record) throws Exception {
        if (!record.isWritten()) {
            return;
        }
        int bytes = chunk.add(record);
        if (bytes > producer.largestRecord()) {
            String row = String.valueOf(record.value() == null ? record.key() : record.value());
            throw Packer.tooLarge(topic, query, row, bytes, producer.limitedBy());
        }
        lastSnapshot = Math.max(lastSnapshot, record.time());
        if (chunk.isFull()) {
            flush();
        }
    }

    void flush() throws Exception {
        if (!chunk.isEmpty()) {
            out.accept(CommitterInput.ofRows(query, lastSnapshot, chunk.pack()));
        }
    }
}
