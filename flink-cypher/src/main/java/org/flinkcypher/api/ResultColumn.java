package org.flinkcypher.api;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.plan.ResultTypes;
import org.flinkcypher.semantics.Binder;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a column of an answer before the query runs.
 *
 * @param original the type of the streams' columns of which it holds copies, if there is one such type
 */
record ResultColumn(String name, Type type, @Nullable TypeInformation<?> original) {

    static List<ResultColumn> allOf(String cypher, GraphSchema schema, ElementStreams streams) {
        Query query = Binder.bind(cypher);
        return Streams.zip(
                        query.columns().stream(),
                        ResultTypes.columns(query, schema).stream(),
                        (column, known) -> new ResultColumn(column.name(), known.type(), original(known, streams)))
                .toList();
    }

    private static @Nullable TypeInformation<?> original(ResultTypes.Column column, ElementStreams streams) {
        List<Optional<TypeInformation<?>>> types =
                column.origins().stream().map(streams::typeOf).distinct().toList();
        return types.size() == 1 ? types.get(0).orElse(null) : null;
    }
}
