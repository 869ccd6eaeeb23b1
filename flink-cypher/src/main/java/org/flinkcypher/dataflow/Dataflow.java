package org.flinkcypher.dataflow;

import com.google.common.hash.Funnels;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.flinkcypher.error.QueryError;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.operator.ScanSpec;
import org.flinkcypher.operator.TimedValueSpec;

/**
 * The operators of a job, inputs first. A stage is all the steps at one depth of shuffles, which go from snapshot to
 * snapshot together. Stage 0 takes the store's changes.
 *
 * @param labels what {@code explain} says of each step
 * @param sources the text behind each result
 */
public record Dataflow(
        List<Step> steps,
        List<Label> labels,
        List<ResultSpec> results,
        List<QuerySource> sources,
        List<String> warnings)
        implements Serializable {

    /** Raise this when an operator lays out its state anew: savepoints then rebuild that state from the store. */
    private static final int STATE_LAYOUT = 8;

    /** An operator's name, its details, the state that it keeps, and about how many rows it has, or -1. */
    public record Label(String name, String details, String state, double rows) implements Serializable {
        public Label(String name, String details, String state) {
            this(name, details, state, -1);
        }
    }

    /** Every column that must get past the sources. */
    public List<TableProjection> tables() {
        Map<String, Set<Field>> fields = new LinkedHashMap<>();
        for (Step step : steps) {
            if (step.spec() instanceof ScanSpec scan) {
                fields.computeIfAbsent(scan.table(), table -> new LinkedHashSet<>())
                        .addAll(scan.fields());
            }
        }
        return fields.entrySet().stream()
                .map(entry -> new TableProjection(entry.getKey(), List.copyOf(entry.getValue())))
                .toList();
    }

    /** The steps on which a query's answer depends. */
    public BitSet stepsOf(int query) {
        BitSet used = new BitSet();
        used.set(results.get(query).step());
        for (int step = used.length() - 1; step >= 0; step = used.previousSetBit(step - 1)) {
            steps.get(step).inputs().forEach(input -> used.set(input.step()));
        }
        return used;
    }

    QueryError describe(int query, Fault fault) {
        return sources.get(query).describe(results.get(query).name(), fault);
    }

    public int stageCount() {
        return steps.stream().mapToInt(Step::stage).max().orElse(0) + 1;
    }

    /** The same for a single subtask, which has nothing to shuffle. */
    public Dataflow inOneStage() {
        return new Dataflow(
                steps.stream().map(step -> step.with(step.spec(), 0)).toList(), labels, results, sources, warnings);
    }

    /** Equal only for dataflows that can take over each other's state. */
    public String fingerprint() {
        Hasher hasher = Hashing.sha256().newHasher().putInt(STATE_LAYOUT);
        try (ObjectOutputStream out = new ObjectOutputStream(Funnels.asOutputStream(hasher))) {
            out.writeObject(new ArrayList<>(steps));
            out.writeObject(new ArrayList<>(results));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return hasher.hash().toString().substring(0, 32);
    }

    /** Whether some operator holds replicated rows, which no checkpoint contains. */
    public boolean rebuildsOnRestore() {
        return steps.stream()
                .flatMap(step -> step.inputs().stream())
                .anyMatch(input -> input.exchange().equals(Exchange.BROADCAST));
    }

    /** Whether the answer can change while the graph does not. */
    public boolean readsClock() {
        return steps.stream().anyMatch(step -> step.spec().readsClock());
    }

    /** Whether some query shows nothing of the initial graph, which has no time. */
    public boolean awaitsFirstSnapshot() {
        return steps.stream()
                .anyMatch(step -> step.spec() instanceof TimedValueSpec timed && timed.awaitsFirstSnapshot());
    }

    public String explain() {
        return new DataflowPrinter(this).text(step -> "");
    }

    public String mermaid() {
        return new DataflowPrinter(this).mermaid();
    }
}
