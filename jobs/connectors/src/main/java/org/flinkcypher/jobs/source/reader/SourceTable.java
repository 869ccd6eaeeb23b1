package org.flinkcypher.jobs.source.reader;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.jobs.definition.Source;
import org.flinkcypher.jobs.source.file.TableFile;
import org.flinkcypher.jobs.source.mapping.Mapping;
import org.jspecify.annotations.Nullable;

/**
 * A table, as its sources see it.
 *
 * @param timed whether a file may hold rows with a time
 */
public record SourceTable(
        String table,
        List<Source> sources,
        Predicate<TableFile> timed,
        Function<@Nullable SourceRequest, Mapping> mappings) {

    /** @param request says which CSV columns need a type; null for a stream, which has none */
    public Mapping mapping(@Nullable SourceRequest request) {
        return mappings.apply(request);
    }
}
