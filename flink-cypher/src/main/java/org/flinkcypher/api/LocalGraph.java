package org.flinkcypher.api;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.local.ResidentGraph;
import org.flinkcypher.local.TableReader;
import org.flinkcypher.state.column.Batch;

/**
 * One snapshot of a graph in this process's memory, which answers query after query without a Flink cluster. Tables and
 * indexes are loaded when a query first needs them. Interrupting the calling thread cancels its query.
 */
public final class LocalGraph implements AutoCloseable {

    private final long asOf;
    private final ResidentGraph resident;
    private final Queue<String> omissions = new ConcurrentLinkedQueue<>();

    /**
     * @param rows in order if the query has one; a row's weight says how often it occurs
     * @param profile gives the plan with each operator's rows and time
     */
    public record Result(ResultSchema schema, List<Batch> rows, List<String> warnings, Supplier<String> profile) {}

    /** @param asOf epoch milliseconds, or {@link JobOptions#LATEST} */
    public LocalGraph(Graph graph, long asOf, int parallelism, boolean fastOperators) {

        this.asOf = asOf;
        this.resident =
                new ResidentGraph(graph.schema(), new Reader(graph, asOf, omissions), parallelism, fastOperators);
    }

    public Result execute(String query, Map<String, Object> parameters) {
        ResidentGraph.Answer answer = resident.execute(query, parameters, now());
        List<String> warnings = new ArrayList<>(answer.warnings());
        Iterables.consumingIterable(omissions).forEach(warnings::add);
        return new Result(ResultSchema.of(answer.result()), answer.rows(), warnings, answer.profile());
    }

    public String explain(String query, Map<String, Object> parameters) {
        return resident.plan(query, parameters, now()).explain();
    }

    @Override
    public void close() {
        resident.close();
    }

    private long now() {
        return asOf == JobOptions.LATEST ? System.currentTimeMillis() : asOf;
    }

    private record Reader(Graph graph, long asOf, Queue<String> omissions) implements TableReader {
        @Override
        public boolean isLive() {
            return graph.sources().stream().anyMatch(source -> source.timing().live());
        }

        @Override
        public void read(List<TableProjection> tables, BiConsumer<Integer, Batch> out) {
            List<int[]> columns = tables.stream()
                    .map(table -> ChangeBatch.columnsOf(table.fields(), ChangeBatch.valueFields(table.fields())))
                    .toList();
            omissions.addAll(graph.read(tables, asOf, changes -> {
                Batch rows = changes.rows().select(columns.get(changes.table()));
                long[] once = new long[rows.size()];
                Arrays.fill(once, 1);
                out.accept(changes.table(), new Batch(rows.columns(), once, rows.size()));
            }));
        }
    }
}
