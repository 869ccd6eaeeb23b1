package org.flinkcypher.jobs.source.reader;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.jobs.definition.FileSet;
import org.flinkcypher.jobs.source.file.TableFile;
import org.flinkcypher.jobs.source.mapping.BadRecords;
import org.flinkcypher.jobs.source.mapping.Mapping;

/**
 * A folder or glob that {@code watch} follows. A batch job reads the files that stand there.
 *
 * @param name under which its position is saved, which stays when the folder moves
 * @param wanted the columns that the targets name
 */
public record FolderSource(
        String name,
        FileSet set,
        List<TableFile> present,
        List<String> wanted,
        List<SourceTable> targets,
        BadRecords badRecords)
        implements GraphSource {

    static final String NAME_PREFIX = "folder ";
    static final String UID_PREFIX = "source ";

    public FolderSource(
            FileSet set,
            List<TableFile> present,
            List<String> wanted,
            List<SourceTable> targets,
            BadRecords badRecords) {
        this(NAME_PREFIX + set.name(), set, present, wanted, targets, badRecords);
    }

    FolderSource named(String saved) {
        return new FolderSource(saved, set, present, wanted, targets, badRecords);
    }

    @Override
    public Set<String> tables() {
        return asItStands().tables();
    }

    @Override
    public SourceTiming timing() {
        return SourceTiming.live(set.disorder(), false);
    }

    @Override
    public DataStream<SourceMessage> open(StreamExecutionEnvironment environment, SourceRequest request) {
        if (request.bounded()) {
            return asItStands().open(environment, request);
        }
        return environment
                .fromSource(followed(request), WatermarkStrategy.noWatermarks(), name(), MESSAGES)
                .uid(UID_PREFIX + name)
                .setParallelism(1);
    }

    @Override
    public void read(SourceRequest request, Consumer<SourceMessage> out) {
        asItStands().read(request, out);
    }

    FollowedFolder followed(SourceRequest request) {
        List<Mapping> mappings = targets.stream()
                .filter(target -> request.reads(target.table()))
                .map(target -> target.mapping(request))
                .toList();
        return new FollowedFolder(set, wanted, mappings, request, badRecords);
    }

    private FilesSource asItStands() {
        Map<SourceTable, List<TableFile>> files = new LinkedHashMap<>();
        targets.forEach(target -> files.put(target, present));
        return new FilesSource(name(), files, badRecords);
    }
}
