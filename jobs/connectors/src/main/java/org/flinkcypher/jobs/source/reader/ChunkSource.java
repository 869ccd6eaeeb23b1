package org.flinkcypher.jobs.source.reader;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.flinkcypher.graph.change.SourceMessage;

/** The Flink source of some {@link Parts}. */
record ChunkSource(Parts plan) implements Source<SourceMessage, ChunkSplit, List<ChunkSplit>> {

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.BOUNDED;
    }

    @Override
    public SplitEnumerator<ChunkSplit, List<ChunkSplit>> createEnumerator(SplitEnumeratorContext<ChunkSplit> context) {
        long fingerprint = plan.fingerprint();
        return restoreEnumerator(
                context,
                IntStream.range(0, plan.size())
                        .mapToObj(part -> new ChunkSplit(fingerprint, part, 0))
                        .toList());
    }

    @Override
    public SplitEnumerator<ChunkSplit, List<ChunkSplit>> restoreEnumerator(
            SplitEnumeratorContext<ChunkSplit> context, List<ChunkSplit> waiting) {
        return new SplitQueue<>(context, waiting, Comparator.comparingInt(ChunkSplit::part));
    }

    @Override
    public SourceReader<SourceMessage, ChunkSplit> createReader(SourceReaderContext context) {
        ChunkSourceReader reader = new ChunkSourceReader(plan, context::sendSplitRequest);
        context.metricGroup().gauge(Parts.READING_METRIC, () -> reader.isReading() ? 1 : 0);
        return reader;
    }

    @Override
    public SimpleVersionedSerializer<ChunkSplit> getSplitSerializer() {
        return ChunkSplit.FORMAT;
    }

    @Override
    public SimpleVersionedSerializer<List<ChunkSplit>> getEnumeratorCheckpointSerializer() {
        return ChunkSplit.LIST_FORMAT;
    }
}
