package org.flinkcypher.jobs.kafka;

import com.google.common.base.Ascii;
import java.io.IOException;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.jobs.output.Outgoing;
import org.flinkcypher.jobs.output.history.Delivery;
import org.flinkcypher.jobs.source.cell.BadDataException;

/**
 * Gathers records into chunks, and holds none at a barrier. A record that is too large fails the job here, before it is
 * part of a checkpoint, so that an edited query can resume without it.
 */
@SuppressWarnings("NullAway.Init")
final class Packer extends AbstractStreamOperator<Delivery> implements OneInputStreamOperator<Outgoing, Delivery> {
    private static final long serialVersionUID = 1L;
    private static final int SHOWN_LENGTH = 160;

    private final OutputTopic topic;
    private final String query;
    private final ProducerSettings producer;
    private transient Chunk chunk;
    private transient long lastSnapshot;

    Packer(OutputTopic topic, String query, ProducerSettings producer) {
        this.topic = topic;
        this.query = query;
        this.producer = producer;
    }

    static BadDataException tooLarge(OutputTopic topic, String query, String row, int bytes, String setting) {
        return new BadDataException("A row of " + query + " has " + bytes + " bytes, too many for the " + topic + ": "
                + Ascii.truncate(row, SHOWN_LENGTH, "...") + "\nRaise " + setting
                + ", with about 100 bytes to spare, or make the row smaller.");
    }

    SingleOutputStreamOperator<Delivery> after(DataStream<Outgoing> records) {
        return QueryOutput.inOrder(records)
                .transform("Pack " + query, Delivery.TYPE, this)
                .setParallelism(records.getParallelism());
    }

    @Override
    public void open() {
        chunk = new Chunk();
        lastSnapshot = Snapshots.INITIAL;
    }

    @Override
    public void processElement(StreamRecord<Outgoing> element) throws IOException {
        Outgoing record = element.getValue();
        if (!record.isWritten()) {
            return;
        }
        int bytes = chunk.add(record);
        if (bytes > producer.largestRecord()) {
            String row = String.valueOf(record.value() == null ? record.key() : record.value());
            throw tooLarge(topic, query, row, bytes, producer.limitedBy());
        }
        lastSnapshot = Math.max(lastSnapshot, record.time());
        if (chunk.isFull()) {
            finish();
        }
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) throws IOException {
        finish();
    }

    @Override
    public void finish() throws IOException {
        if (!chunk.isEmpty()) {
            output.collect(new StreamRecord<>(Delivery.ofRows(query, lastSnapshot, chunk.pack())));
        }
    }
}
