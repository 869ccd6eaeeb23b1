package org.flinkcypher.jobs.source.reader;

import java.util.Collection;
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
import org.flinkcypher.jobs.definition.TableDefinition;
import org.flinkcypher.jobs.source.file.DataFile;
import org.flinkcypher.jobs.source.file.FileFormats;
import org.flinkcypher.jobs.source.file.TableFile;
import org.flinkcypher.jobs.source.mapping.BadRecords;
import org.flinkcypher.jobs.source.mapping.ColumnChecks;
import org.flinkcypher.jobs.source.mapping.FedTables;
import org.flinkcypher.jobs.source.mapping.FileColumns;
import org.flinkcypher.jobs.source.mapping.Mapping;
import org.flinkcypher.jobs.source.mapping.RecordMapper;
import org.flinkcypher.jobs.source.mapping.TableMapping;

/** The Flink source of a folder in which files keep appearing. */
record FollowedFolder(
        FileSet set, List<String> wanted, List<Mapping> mappings, SourceRequest request, BadRecords badRecords)
        implements Source<SourceMessage, FolderState, List<FolderState>> {

    FedTables feed() {
        return new FedTables(mappings);
    }

    TableFile inspect(DataFile file) {
        return FileFormats.inspect(file, set, wanted);
    }

    /**
     * Checks a file's header, and gives the mapper for its rows.
     *
     * @param spellings of the columns that neither the definition, the queries nor the files at the start name
     */
    RecordMapper mapper(TableFile file, Collection<String> spellings) {
        for (TableMapping mapping : file.columns().isEmpty() ? List.<TableMapping>of() : feed().tableMappings()) {
            TableDefinition table = mapping.definition();
            FileColumns columns = new FileColumns(table, table.namedColumns(), file);
            new ColumnChecks(table, List.of(file), unused -> columns).check(file, mapping.foreignKey());
        }
        List<Mapping> respelt = mappings.stream()
                .map(mapping -> mapping instanceof TableMapping table ? table.withFurtherNames(spellings) : mapping)
                .toList();
        return new FedTables(respelt).mapper(request, file);
    }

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
        FolderReader reader = new FolderReader(this, context::sendSplitRequest, System::nanoTime);
        context.metricGroup().gauge(StalledFiles.METRIC, reader.stalled());
        return reader;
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
