package org.flinkcypher.jobs.kafka;

import com.google.common.base.Ascii;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.jobs.output.Outgoing;
import org.flinkcypher.jobs.output.history.CommitterInput;
import org.flinkcypher.jobs.source.cell.BadDataException;

/**
 * Gathers records into chunks, and holds none at a barrier. A record that is too large fails the job here, before it is
 * part of a checkpoint, so that an edited query can resume without it.
 */
@SuppressWarnings("NullAway.Init")
final class Packer extends AbstractStreamOperator<CommitterInput>
        implements OneInputStreamOperator<Outgoing, CommitterInput> {
    private static final long serialVersionUID = 1L;
    private static final int SHOWN_LENGTH = 160;

    private final OutputTopic topic;
    private final String query;
    private final ProducerSettings producer;
    private transient Packing packing;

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

    SingleOutputStreamOperator<CommitterInput> after(DataStream<Outgoing> records) {
        return QueryOutput.inOrder(records)
                .transform("Pack " + query, CommitterInput.TYPE, this)
                .setParallelism(records.getParallelism());
    }

    @Override
    public void open() {
        packing = new Packing(topic, query, producer, rows -> output.collect(new StreamRecord<>(rows)));
    }

    @Override
    public void processElement(StreamRecord<Outgoing> element) throws Exception {
        packing.add(element.getValue());
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) throws Exception {
        finish();
    }

    @Override
    public void finish() throws Exception {
        packing.flush();
    }
}
