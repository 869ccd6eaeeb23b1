package org.flinkcypher.jobs.source.mapping;

import java.io.Serializable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.jobs.definition.TableDefinition;
import org.flinkcypher.jobs.source.file.TableFile;
import org.jspecify.annotations.Nullable;

/** The tables that one stream feeds. */
public final class FedTables implements Serializable {
    private static final long serialVersionUID = 1L;

    private final List<Mapping> mappings;
    private final boolean wholeLog;

    public FedTables(List<Mapping> mappings) {
        this(mappings, false);
    }

    public FedTables(List<Mapping> mappings, boolean wholeLog) {
        this.wholeLog = wholeLog;
        this.mappings = List.copyOf(mappings);
    }

    public Set<String> tables() {
        return mappings.stream().map(Mapping::table).collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** Whether the records are the objects of an element log. */
    public boolean isElementLog() {
        return mappings.stream().anyMatch(ElementMapping.class::isInstance);
    }

    /** Whether no other source, and no snapshot, has elements of the log. */
    public boolean isWholeLog() {
        return wholeLog;
    }

    /** Empty for an element log. */
    public List<TableDefinition> definitions() {
        return tableMappings().stream().map(TableMapping::definition).toList();
    }

    public List<TableMapping> tableMappings() {
        return mappings.stream()
                .filter(TableMapping.class::isInstance)
                .map(TableMapping.class::cast)
                .toList();
    }

    /** A new mapper for those of the tables that the job reads. */
    public RecordMapper mapper(SourceRequest request) {
        return mapper(request, null);
    }

    public RecordMapper mapper(SourceRequest request, @Nullable TableFile file) {
        List<Mapping> read = mappings.stream()
                .filter(mapping -> request.reads(mapping.table()))
                .toList();
        return new RecordMapper(request, read, new int[read.size()], file);
    }
}
