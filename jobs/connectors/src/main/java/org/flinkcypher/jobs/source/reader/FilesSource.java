package org.flinkcypher.jobs.source.reader;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.jobs.source.file.TableFile;
import org.flinkcypher.jobs.source.mapping.BadRecords;

/** Files that end, for any number of tables. They are one Flink source, whose subtasks share the chunks. */
public record FilesSource(String name, Map<SourceTable, List<TableFile>> files, BadRecords badRecords)
        implements GraphSource {

    @Override
    public Set<String> tables() {
        return files.keySet().stream().map(SourceTable::table).collect(Collectors.toCollection(LinkedHashSet::new));
    }

    @Override
    public SourceTiming timing() {
        return SourceTiming.FINITE;
    }

    @Override
    public DataStream<SourceMessage> open(StreamExecutionEnvironment environment, SourceRequest request) {
        return new FilePlan(request, files, badRecords).addTo(environment, name);
    }

    @Override
    public void read(SourceRequest request, Consumer<SourceMessage> out) {
        new FilePlan(request, files, badRecords).read(out);
    }
}
