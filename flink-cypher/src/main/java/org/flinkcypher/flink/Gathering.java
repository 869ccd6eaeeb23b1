package org.flinkcypher.flink;

import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.util.Collector;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.store.ShareMerger;
import org.jspecify.annotations.Nullable;

/** Merges the subtasks' shares of a result into one stream in snapshot order. At a barrier, nothing waits here. */
public final class Gathering {
    private static final TypeInformation<Share> SHARE = new WireType<>(
            Share.class,
            (share, out) -> {
                out.writeInt(share.subtask());
                MessageTypes.writeResult(share.message(), out);
            },
            in -> new Share(in.readInt(), MessageTypes.readResult(in)));

    private record Share(int subtask, ResultMessage message) {}

    private Gathering() {}

    public static DataStream<ResultMessage> of(DataStream<ResultMessage> shares, String query) {
        int parallelism = shares.getParallelism();
        // The same operators at every parallelism, so that rescaling leaves the job's shape as it is.
        return shares.map(new Label(), SHARE)
                .name("Share of " + query)
                .setParallelism(parallelism)
                .setBufferTimeout(0)
                .flatMap(new Merge(parallelism), MessageTypes.RESULT)
                .name("Gather " + query)
                .setParallelism(1)
                .setBufferTimeout(0);
    }

    private static final class Label extends RichMapFunction<ResultMessage, Share> {
        private static final long serialVersionUID = 1L;

        @Override
        public Share map(ResultMessage message) {
            return new Share(getRuntimeContext().getTaskInfo().getIndexOfThisSubtask(), message);
        }
    }

    private static final class Merge implements FlatMapFunction<Share, ResultMessage> {
        private static final long serialVersionUID = 1L;

        private final int parallelism;
        private transient @Nullable ShareMerger merger;

        Merge(int parallelism) {
            this.parallelism = parallelism;
        }

        @Override
        public void flatMap(Share share, Collector<ResultMessage> out) {
            if (merger == null) {
                merger = new ShareMerger(parallelism);
            }
            merger.accept(share.subtask(), share.message(), out::collect);
        }
    }
}
