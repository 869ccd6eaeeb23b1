package org.flinkcypher.flink;

import java.util.List;
import java.util.Set;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.Collector;
import org.flinkcypher.cluster.KeyGroups;
import org.flinkcypher.cluster.Transformations;
import org.flinkcypher.graph.change.ResultBundle;
import org.flinkcypher.graph.change.ResultMessage;

/**
 * Brings the subtasks' shares of results together: all in one subtask, or each row in the subtask that it is dealt to. Nothing
 * here depends on the parallelism at which the job was built. An operator that is meant to run once gets all its input in
 * its first subtask, however many the scheduler starts.
 *
 * <p>A result is given as the side output that has its messages. The shares are another side output of the same operator.
 */
public final class Gathering {
    private Gathering() {}

    /** One stream in snapshot order. */
    public static DataStream<ResultMessage> of(DataStream<ResultMessage> result, String query) {
        return inOrder(shares(result))
                .flatMap(new Select(query), Share.TYPE)
                .name("Share of " + query)
                .setParallelism(result.getParallelism())
                .setBufferTimeout(0)
                .global()
                .transform("Gather " + query, MessageTypes.RESULT, new GatherOne())
                .setParallelism(1)
                .setBufferTimeout(0);
    }

    /** One stream for several queries, each in snapshot order. */
    public static DataStream<ResultBundle> ofAll(List<DataStream<ResultMessage>> results, Set<String> queries) {
        @SuppressWarnings("unchecked")
        DataStream<Share> all = results.stream()
                .map(Gathering::source)
                .distinct()
                .map(source -> shares(results.get(0), source))
                .reduce((left, right) -> left.union(right))
                .orElseThrow();
        return all.global()
                .transform("Gather", Share.BUNDLE, new GatherAll(queries))
                .setParallelism(1)
                .setBufferTimeout(0);
    }

    /** The input of a {@link MergingOperator} that has no keyed state. */
    public static DataStream<Share> dealt(DataStream<ResultMessage> result, String query, ShareSplitter.Dealer dealer) {
        return split(result, query, dealer).partitionCustom((Integer receiver, int count) -> receiver, Share::receiver);
    }

    /** The input of one that keeps state by text keys, in as many key groups as {@link #keyGroups} says. */
    public static KeyedStream<Share, String> keyed(
            DataStream<ResultMessage> result, String query, ShareSplitter.Dealer dealer) {
        int groups = keyGroups(result);
        String[] keys = new String[groups];
        for (int number = 0, found = 0; found < groups; number++) {
            String key = Integer.toString(number);
            int group = KeyGroups.groupOf(key, groups);
            found += keys[group] == null ? 1 : 0;
            keys[group] = key;
        }

        return split(result, query, dealer)
                .keyBy(
                        share -> keys[Delivery.firstKeyGroup(share.receiver(), share.receivers(), groups)],
                        Types.STRING);
    }

    public static int keyGroups(DataStream<ResultMessage> result) {
        return source(result).getMaxParallelism();
    }

    /**
     * The input for an operator of the stream's parallelism that needs each subtask's elements in their order. Chained, it has
     * that. Otherwise a scheduler may give it another parallelism, and Flink would then deal the elements out in turn.
     */
    public static <T> DataStream<T> inOrder(DataStream<T> stream) {
        return stream.getExecutionEnvironment().isChainingEnabled() ? stream : stream.global();
    }

    private static DataStream<Share> split(
            DataStream<ResultMessage> result, String query, ShareSplitter.Dealer dealer) {
        return inOrder(shares(result))
                .transform("Deal " + query, Share.TYPE, new ShareSplitter(query, dealer))
                .setParallelism(result.getParallelism())
                .setBufferTimeout(0);
    }

    private static DataStream<Share> shares(DataStream<ResultMessage> result) {
        return shares(result, source(result));
    }

    private static DataStream<Share> shares(DataStream<?> sibling, Transformation<?> source) {
        return Transformations.sideOutput(sibling.getExecutionEnvironment(), source, Bundler.SHARES);
    }

    private static Transformation<?> source(DataStream<ResultMessage> result) {
        return result.getTransformation().getInputs().get(0);
    }

    private record Select(String query) implements FlatMapFunction<Share, Share> {
        @Override
        public void flatMap(Share share, Collector<Share> out) {
            List<ResultBundle.Part> own = share.bundle().parts().stream()
                    .filter(part -> part.query().equals(query))
                    .toList();
            if (!own.isEmpty()) {
                out.collect(share.to(0, 1, own));
            }
        }
    }

    private static final class GatherOne extends MergingOperator<ResultMessage> {
        private static final long serialVersionUID = 1L;

        @Override
        protected void merged(String query, ResultMessage message) {
            output.collect(new StreamRecord<>(message));
        }
    }

    @SuppressWarnings("NullAway.Init")
    private static final class GatherAll extends MergingOperator<ResultBundle> {
        private static final long serialVersionUID = 1L;

        private final Set<String> queries;
        private transient Bundler bundler;

        GatherAll(Set<String> queries) {
            this.queries = Set.copyOf(queries);
        }

        @Override
        public void open() throws Exception {
            super.open();
            bundler = new Bundler(bundle -> output.collect(new StreamRecord<>(bundle)));
        }

        @Override
        protected void merged(String query, ResultMessage message) {
            if (queries.contains(query)) {
                bundler.add(query, message);
            }
        }

        @Override
        protected void endOfShare() {
            bundler.flush();
        }
    }
}
