package org.flinkcypher.api;

import com.google.common.collect.Maps;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.flink.JobSettings;
import org.flinkcypher.flink.Topology;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.Ids;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.graph.change.TableSettings;
import org.flinkcypher.ir.Type;
import org.flinkcypher.store.LocalStore;
import org.flinkcypher.store.Signature;
import org.flinkcypher.store.StoreSpec;
import org.flinkcypher.store.TableSpec;

/** Works out which tables, columns and sources a job must read, and opens those sources. */
final class SourcePlan {
    private final Graph graph;
    private final JobOptions options;
    private final List<Wanted> tables = new ArrayList<>();
    private final List<GraphSource> sources;

    /** When a batch job began. Unless it is given a time, later changes lie in its future. */
    private final long moment = System.currentTimeMillis();

    /** @param fields what the sources are asked for */
    private record Wanted(
            TableSchema schema,
            TableSpec.Use use,
            List<Field> fields,
            List<Integer> output,
            Map<Integer, String> picks) {}

    private SourcePlan(Graph graph, JobOptions options, List<Wanted> read, boolean readsClock) {
        this.graph = graph;
        this.options = options;
        tables.addAll(read);
        for (TableSettings table : graph.settings().values()) {
            if (!options.isContinuous() && options.asOf() < table.initialThrough()) {
                throw new IllegalArgumentException(
                        "The graph starts from a snapshot as of " + Instant.ofEpochMilli(table.initialThrough())
                                + ", so it cannot be read as of an earlier time.");
            }
        }
        // Where time alone changes the answer, it depends on the last change of any table.
        boolean timeMatters = readsClock
                || read.stream().anyMatch(table -> settings(table.schema()).expires());
        boolean endsAtLastChange = options.isContinuous() || options.asOf() == JobOptions.LATEST;
        for (TableSchema table : graph.schema().tables()) {
            if (table.kind() == TableSchema.Kind.IMPLIED_NODES
                    || read.stream().anyMatch(wanted -> wanted.schema().name().equals(table.name()))) {
                continue;
            }
            if (options.keepAll()) {
                tables.add(
                        new Wanted(table, TableSpec.Use.KEPT, table.valueFields(graph.schema()), List.of(), Map.of()));
            } else if (timeMatters && table.changing() && (endsAtLastChange || sharesLog(table, read))) {
                tables.add(new Wanted(table, TableSpec.Use.TIMES, List.of(), List.of(), Map.of()));
            }
        }
        sources = graph.sources().stream()
                .filter(source -> tables.stream().anyMatch(table -> feeds(source, table.schema())))
                .toList();
    }

    /** A transaction's time depends on its other tables, so a job as of a time reads those that a continuous one would. */
    private boolean sharesLog(TableSchema table, List<Wanted> read) {
        return graph.sources().stream()
                .filter(source -> source.timing().order() == SourceTiming.Order.DATABASE && feeds(source, table))
                .anyMatch(source -> read.stream().anyMatch(wanted -> feeds(source, wanted.schema())));
    }

    /** For a plan, which gets exactly the projections' fields. */
    static SourcePlan forPlan(Graph graph, JobOptions options, List<TableProjection> projections, boolean readsClock) {
        List<Wanted> read = projections.stream()
                .map(projection -> wanted(graph, projection, options.keepAll()))
                .toList();
        return new SourcePlan(graph, options, read, readsClock);
    }

    /** For a reader of whole changes. */
    static SourcePlan forContents(Graph graph, List<TableProjection> projections, long asOf) {
        List<Wanted> read = new ArrayList<>();
        for (TableProjection projection : projections) {
            int width = ChangeBatch.FIRST_VALUE
                    + ChangeBatch.valueFields(projection.fields()).size();
            read.add(new Wanted(
                    graph.schema().table(projection.table()),
                    TableSpec.Use.READ,
                    projection.fields(),
                    IntStream.range(0, width).boxed().toList(),
                    Map.of()));
        }
        return new SourcePlan(graph, JobOptions.batch(asOf), read, false);
    }

    /** Whether some source in use has no end of its own. */
    boolean isUnbounded() {
        return options.isContinuous()
                && sources.stream().anyMatch(source -> source.timing().live());
    }

    Topology addTo(StreamExecutionEnvironment environment, String name) {
        List<DataStream<SourceMessage>> streams = new ArrayList<>();
        List<StoreSpec.Source> specs = new ArrayList<>(sourceSpecs());
        List<GraphSource> opened = toRead();
        for (int index = 0; index < sources.size(); index++) {
            streams.add(opened.get(index).open(environment, request(sources.get(index))));
        }
        if (sources.isEmpty()) {
            specs.add(new StoreSpec.Source("nothing", SourceTiming.FINITE));
            streams.add(nothing(environment, name));
        }
        boolean durable = JobSettings.usesCheckpoints(environment) || isUnbounded();
        return new Topology(environment, name, spec(specs, durable), streams, graph.overdue());
    }

    List<String> read(Consumer<ChangeBatch> out) {
        LocalStore store = new LocalStore(spec(sourceSpecs(), false), out);
        List<GraphSource> opened = toRead();
        for (int index = 0; index < sources.size(); index++) {
            int source = index;
            opened.get(source).read(request(sources.get(source)), message -> store.accept(source, message));
            store.endSource(source);
        }
        return store.end();
    }

    private List<GraphSource> toRead() {
        return options.isContinuous()
                ? sources
                : sources.stream().map(source -> source.asItStoodAt(moment)).toList();
    }

    private long through() {
        return options.asOf() == JobOptions.LATEST && !options.isContinuous() ? moment : options.asOf();
    }

    private static Wanted wanted(Graph graph, TableProjection projection, boolean keepAll) {
        TableSchema table = graph.schema().table(projection.table());
        List<Field> asked = keepAll ? table.valueFields(graph.schema()) : projection.fields();
        List<Field> output = new ArrayList<>(projection.fields());
        Map<Integer, String> picks = new HashMap<>();
        for (int c = 0; c < output.size(); c++) {
            if (output.get(c).kind() == Field.Kind.PROPERTY && !asked.contains(output.get(c)) && table.open()) {
                picks.put(c, output.set(c, Field.PROPERTIES).property());
            }
        }
        List<Field> fields =
                Stream.concat(asked.stream(), output.stream()).distinct().toList();
        int[] columns = ChangeBatch.columnsOf(output, ChangeBatch.valueFields(fields));
        return new Wanted(
                table, TableSpec.Use.READ, fields, IntStream.of(columns).boxed().toList(), picks);
    }

    private SourceRequest request(GraphSource source) {
        Map<String, SourceRequest.Table> requested = new LinkedHashMap<>();
        for (int index = 0; index < tables.size(); index++) {
            TableSchema table = tables.get(index).schema();
            if (feeds(source, table)) {
                List<TableSpec.Input> before = inputs(sources.subList(0, sources.indexOf(source)), table);
                TableProjection projection =
                        new TableProjection(table.name(), tables.get(index).fields());
                requested.put(
                        table.name(),
                        new SourceRequest.Table(
                                index, before.size(), projection, settings(table), need(tables.get(index), before)));
            }
        }
        return new SourceRequest(graph.schema(), !options.isContinuous(), options.every(), through(), requested);
    }

    private static SourceRequest.Need need(Wanted table, List<TableSpec.Input> before) {
        if (table.use() == TableSpec.Use.TIMES) {
            return SourceRequest.Need.TIMES;
        }
        return before.stream().anyMatch(input -> input.timing().order() == SourceTiming.Order.TIME)
                ? SourceRequest.Need.LATER_CHANGES
                : SourceRequest.Need.ALL_CHANGES;
    }

    private StoreSpec spec(List<StoreSpec.Source> sourceSpecs, boolean durable) {
        List<TableSpec> specs = tables.stream().map(this::spec).toList();
        Map<String, String> signature = new HashMap<>();
        for (Wanted table : tables) {
            if (durable && table.use() != TableSpec.Use.TIMES) {
                signature.putAll(graph.signatures()
                        .apply(new TableProjection(table.schema().name(), table.fields())));
                signature.putAll(useOfInputs(table.schema()));
            }
        }
        return new StoreSpec(
                specs, sourceSpecs, options.every(), options.asOf(), through(), durable, new Signature(signature));
    }

    /** An input goes on from its saved position, so a table that began to read it would miss what came before. */
    private Map<String, String> useOfInputs(TableSchema table) {
        Map<String, String> uses = new HashMap<>();
        for (Wanted reader : tables) {
            for (TableSpec.Input input : inputs(sources, reader.schema())) {
                uses.put(
                        "whether " + input.name() + " feeds " + table.name(),
                        inputs(sources, table).contains(input) ? "yes" : "no");
            }
        }
        return uses;
    }

    private TableSpec spec(Wanted wanted) {
        TableSchema table = wanted.schema();
        boolean relationships = table.kind() == TableSchema.Kind.RELATIONSHIPS;
        List<String> idTables = relationships ? List.of(table.name(), table.from(), table.to()) : List.of(table.name());
        String idScheme = idTables.stream()
                .map(name -> name + (Ids.of(graph.schema(), name).packs() ? " packed" : " hashed"))
                .toList()
                .toString();
        return new TableSpec(
                table.name(),
                wanted.use(),
                relationships,
                table.changing(),
                settings(table),
                idScheme,
                ChangeBatch.valueFields(wanted.fields()),
                wanted.output(),
                wanted.picks(),
                IntStream.range(0, sources.size())
                        .filter(source -> feeds(sources.get(source), table))
                        .boxed()
                        .toList(),
                inputs(sources, table));
    }

    private static List<TableSpec.Input> inputs(List<GraphSource> sources, TableSchema table) {
        return sources.stream()
                .filter(source -> feeds(source, table))
                .flatMap(source ->
                        source.inputs(table.name()).stream().map(name -> new TableSpec.Input(name, source.timing())))
                .toList();
    }

    private List<StoreSpec.Source> sourceSpecs() {
        return sources.stream()
                .map(source -> new StoreSpec.Source(source.name(), source.timing()))
                .toList();
    }

    private TableSettings settings(TableSchema table) {
        TableSettings given =
                Objects.requireNonNull(graph.settings().get(table.name()), () -> "No settings for " + table.name());
        return given.withDecimals(given.decimals()
                .and(Maps.filterValues(table.properties(), Type::holdsDecimals).keySet()));
    }

    private static boolean feeds(GraphSource source, TableSchema table) {
        return source.tables().contains(table.name());
    }

    /** A Flink job needs a source even where the query reads no table. */
    private static DataStream<SourceMessage> nothing(StreamExecutionEnvironment environment, String name) {
        return environment
                .fromSequence(0, 0)
                .name("No input")
                .uid(name + "-no-input")
                .setParallelism(1)
                .flatMap((number, out) -> {}, GraphSource.MESSAGES)
                .setParallelism(1);
    }
}
