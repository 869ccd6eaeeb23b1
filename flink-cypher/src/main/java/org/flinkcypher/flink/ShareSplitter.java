package org.flinkcypher.flink;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.flinkcypher.graph.change.ResultBundle;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.state.column.Batch;

/** Deals one query's rows to the subtasks of the next operator, and sends its marks to all of them. */
public final class ShareSplitter extends AbstractStreamOperator<Share> implements OneInputStreamOperator<Share, Share> {
    private static final long serialVersionUID = 1L;

    private final String query;
    private final Dealer dealer;
    private transient int receivers;

    public interface Dealer extends Serializable {
        /** The rows for each receiver, which may have further columns. */
        Batch[] deal(Batch rows, int receivers) throws IOException;
    }

    ShareSplitter(String query, Dealer dealer) {
        this.query = query;
        this.dealer = dealer;
    }

    @Override
    public void open() {
        receivers = Delivery.receivers(this, null);
    }

    @Override
    public void processElement(StreamRecord<Share> element) throws IOException {
        Share share = element.getValue();
        List<List<ResultBundle.Part>> byReceiver = Stream.<List<ResultBundle.Part>>generate(ArrayList::new)
                .limit(receivers)
                .toList();
        for (ResultBundle.Part part : share.bundle().parts()) {
            if (part.query().equals(query)) {
                split(part.message(), byReceiver);
            }
        }
        for (int receiver = 0; receiver < receivers; receiver++) {
            if (!byReceiver.get(receiver).isEmpty()) {
                output.collect(new StreamRecord<>(share.to(receiver, receivers, byReceiver.get(receiver))));
            }
        }
    }

    private void split(ResultMessage message, List<List<ResultBundle.Part>> byReceiver) throws IOException {
        if (message instanceof ResultMessage.Rows rows) {
            Batch[] dealt = dealer.deal(rows.rows(), receivers);
            for (int receiver = 0; receiver < receivers; receiver++) {
                if (!dealt[receiver].isEmpty()) {
                    byReceiver.get(receiver).add(part(new ResultMessage.Rows(rows.time(), dealt[receiver])));
                }
            }
        } else {
            byReceiver.forEach(parts -> parts.add(part(message)));
        }
    }

    private ResultBundle.Part part(ResultMessage message) {
        return new ResultBundle.Part(query, message);
    }
}
