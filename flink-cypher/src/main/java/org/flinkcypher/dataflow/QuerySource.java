package org.flinkcypher.dataflow;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flinkcypher.error.Position;
import org.flinkcypher.error.QueryError;
import org.flinkcypher.graph.Ids;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.jspecify.annotations.Nullable;

/**
 * A query's text, and how it names the parts of the steps that it uses. This stays out of the steps, which queries share.
 *
 * @param nodeTables the tables whose keys the ids of nodes may hold
 * @param steps by number, for those steps that can fail
 */
public record QuerySource(String text, List<String> nodeTables, Map<Integer, StepSource> steps)
        implements Serializable {
    private static final int MOST_VALUES_SHOWN = 8;
    private static final Variable UNNAMED = new Variable(-1, "", Type.ANY);

    /**
     * @param sites the position of each of the spec's sites, with null for one that has none
     * @param position that of the whole step
     * @param columns the variable in each input column
     */
    public record StepSource(
            List<@Nullable Position> sites, @Nullable Position position, List<Variable> columns)
            implements Serializable {}

    /** The same for another text of the same plan, given the new position for each old one. */
    public QuerySource movedTo(String otherText, Map<Position, Position> moves) {
        Map<Integer, StepSource> moved = new HashMap<>();
        steps.forEach((step, source) -> {
            List<@Nullable Position> sites = new ArrayList<>();
            source.sites().forEach(site -> sites.add(moves.get(site)));
            moved.put(step, new StepSource(sites, moves.get(source.position()), source.columns()));
        });
        return new QuerySource(otherText, nodeTables, moved);
    }

    QueryError describe(String query, Fault fault) {
        StepSource step = steps.getOrDefault(fault.step(), new StepSource(List.of(), null, List.of()));
        Position site = fault.site() >= 0 && fault.site() < step.sites().size()
                ? step.sites().get(fault.site())
                : null;
        QueryError error = new QueryError(fault.code(), fault.message(), site == null ? step.position() : site)
                .locatedIn(query, text);
        String row = describe(step.columns(), fault.row());
        return row.isEmpty()
                ? error
                : new QueryError(error.code(), error.message() + "\n  In the row of " + row, error.position());
    }

    /** Nodes by their keys first, then the values that the query has names for. */
    private String describe(List<Variable> columns, List<Object> row) {
        Set<String> nodes = new LinkedHashSet<>();
        Set<String> values = new LinkedHashSet<>();
        for (int column = 0; column < row.size(); column++) {
            Variable variable = column < columns.size() ? columns.get(column) : UNNAMED;
            Object value = row.get(column);
            if (value instanceof List<?>
                    || (value instanceof Long && variable.type().kind() == Type.Kind.NODE)) {
                Long id = (Long) (value instanceof List<?> node ? node.get(0) : value);
                Ids.describe(id, nodeTables).ifPresent(key -> nodes.add("node " + key));
            } else if (value != null
                    && !variable.name().isEmpty()
                    && !variable.type().isEntity()) {
                values.add(variable.name() + " = " + value);
            }
        }
        return Stream.concat(nodes.stream(), values.stream())
                .limit(MOST_VALUES_SHOWN)
                .collect(Collectors.joining(", "));
    }
}
