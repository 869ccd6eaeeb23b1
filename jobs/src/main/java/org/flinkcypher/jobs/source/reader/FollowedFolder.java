package org.flinkcypher.jobs.source.reader;

import java.util.Comparator;
import java.util.List;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.jobs.definition.FileSet;
import org.flinkcypher.jobs.source.mapping.BadRecords;
import org.flinkcypher.jobs.source.mapping.Feed;

/** The Flink source of a folder in which files keep appearing. */
record FollowedFolder(FileSet set, List<String> wanted, Feed feed, SourceRequest request, BadRecords badRecords)
        implements Source<SourceMessage, FolderState, List<FolderState>> {

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SplitEnumerator<FolderState, List<FolderState>> createEnumerator(
            SplitEnumeratorContext<FolderState> context) {
        return restoreEnumerator(context, List.of(FolderState.FRESH));
    }

    @Override
    public SplitEnumerator<FolderState, List<FolderState>> restoreEnumerator(
            SplitEnumeratorContext<FolderState> context, List<FolderState> waiting) {
        return new SplitQueue<>(context, waiting, Comparator.comparing(FolderState::splitId));
    }

    @Override
    public SourceReader<SourceMessage, FolderState> createReader(SourceReaderContext context) {
        return new FolderReader(this, context::sendSplitRequest);
    }

    @Override
    public SimpleVersionedSerializer<FolderState> getSplitSerializer() {
        return FolderState.FORMAT;
    }

    @Override
    public SimpleVersionedSerializer<List<FolderState>> getEnumeratorCheckpointSerializer() {
        return FolderState.UNASSIGNED_FORMAT;
    }
}
