package org.flinkcypher.plan.translate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.PathConditions;
import org.flinkcypher.plan.logical.Plan;

/**
 * Plans a bounded length as a chain of single hops, and the union of those prefixes that are long enough.
 *
 * <p>Where only the ends matter, a trail needs only its first {@code min} relationships kept apart from the rest: any
 * walk that goes on without them can be cut down to a trail. So rows are made distinct after each further hop, and no
 * paths are enumerated.
 */
final class Unrolling {
    private final Frame rows;
    private final VariableLength.Walk walk;
    private final Node.Found found;
    private final List<Variable> relationships = new ArrayList<>();
    private final List<Variable> nodes = new ArrayList<>();
    private Variable current;

    private Unrolling(Frame rows, VariableLength.Walk walk, Node.Found found) {
        this.rows = rows;
        this.walk = walk;
        this.found = found;
        current = walk.near();
    }

    static void plan(Frame frame, VariableLength.Walk walk, Node.Found found) {
        Unrolling unrolling = new Unrolling(frame.fork(), walk, found);
        Pattern.Length length = walk.trail().length();
        List<Variable> outputs = new ArrayList<>(frame.plan.outputs());
        List<Plan> prefixes = new ArrayList<>();
        for (int hops = 0; hops <= length.max(); hops++) {
            if (hops > 0) {
                unrolling.extend();
            }
            if (walk.endsOnly() && hops > Math.max(1, length.min()) && hops < length.max()) {
                unrolling.mergeWalks(outputs);
            }
            if (hops >= length.min()) {
                prefixes.add(unrolling.prefix(hops));
            }
        }
        outputs.addAll(walk.endsOnly() ? List.of(found.end()) : found.all());
        frame.plan = Plan.union(prefixes, outputs);
        if (walk.endsOnly()) {
            Map<Variable, Expression> unread = new LinkedHashMap<>();
            found.all().subList(1, found.all().size()).forEach(variable -> unread.put(variable, Expression.NULL));
            frame.plan = frame.plan.project(unread);
        }
        frame.nonNull.add(found.end());
    }

    private void extend() {
        Catalog catalog = rows.catalog;
        PathConditions path = walk.trail().conditions();
        Variable relationship = catalog.fresh("", Type.RELATIONSHIP);
        Variable next = catalog.fresh("", Type.NODE);
        Map<Variable, Read> step = new HashMap<>();
        step.put(path.relationship(), new Read(relationship));
        step.put(path.node(), new Read(next));
        Conditions conditions = new Conditions(List.of());
        for (Variable earlier : keptApart()) {
            conditions.add(new Operate(Operation.NOT_EQUAL, new Read(earlier), new Read(relationship)));
        }
        walk.eachStep().forEach(test -> conditions.add(Expressions.substitute(test, step)));
        if (!relationships.isEmpty()) {
            step.put(path.previous(), new Read(relationships.get(relationships.size() - 1)));
            walk.eachPair().forEach(test -> conditions.add(Expressions.substitute(test, step)));
        }
        Edge edge = new Edge(relationship, current, next, walk.edge().types(), walk.direction(), null);
        Map<Variable, LabelTest> labels = new LinkedHashMap<>(Map.of(current, LabelTest.NONE));
        labels.put(next, LabelTest.NONE);
        new Hops(catalog, new PatternGraph(rows, labels, List.of(edge)), conditions).expand(rows, edge, current);
        conditions.applyRest(rows);
        relationships.add(relationship);
        nodes.add(next);
        current = next;
    }

    private List<Variable> keptApart() {
        int min = walk.trail().length().min();
        if (!walk.endsOnly()) {
            return relationships;
        }
        // A directed walk that returns to its start holds a cycle through it; an undirected one may just turn back.
        boolean needsNone = min == 1 && walk.direction() != Pattern.Direction.BOTH;
        return relationships.subList(0, needsNone ? 0 : Math.min(min, relationships.size()));
    }

    private void mergeWalks(List<Variable> input) {
        List<Variable> others = new ArrayList<>(input);
        others.addAll(keptApart());
        rows.plan = rows.plan.distinct(List.of(current), others);
    }

    private Plan prefix(int hops) {
        Frame prefix = rows.fork();
        Map<Variable, Expression> values = new LinkedHashMap<>(Map.of(found.end(), new Read(current)));
        if (!walk.endsOnly()) {
            values.put(found.length(), new Literal((long) hops));
            values.put(found.ids(), listOf(relationships));
            values.put(found.relationships(), Entities.lower(prefix, listOf(relationships)));
            values.put(found.nodes(), Entities.lower(prefix, listOf(nodes)));
        }
        return prefix.plan.project(values);
    }

    private static Expression listOf(List<Variable> variables) {
        return new Operate(
                Operation.LIST, variables.stream().<Expression>map(Read::new).toList());
    }
}
