package org.flinkcypher.plan.rows;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.flinkcypher.function.Functions;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Comprehension;
import org.flinkcypher.ir.Expression.HasLabels;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Property;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expression.Reduce;
import org.flinkcypher.ir.Expression.Subquery;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.semantics.Types;

/**
 * What a query reads of its nodes and relationships.
 *
 * <p>Most entity variables are <em>ids</em>, with a column for each property read. An entity that goes into a list, map
 * or path becomes a <em>value</em>, and carries whatever the query reads from any such value.
 */
public final class Usage {
    private static final Set<String> READS_ALL = Set.of("properties", "keys");

    private final Set<Variable> values = new HashSet<>();
    private final Map<Variable, Set<String>> keys = new HashMap<>();
    private final Set<Variable> readWhole = new HashSet<>();
    private final Set<String> carriedKeys = new TreeSet<>();
    private final Multiset<Variable> reads;
    private final Multiset<Variable> lengthReads = HashMultiset.create();
    private boolean carriesLabels;
    private boolean carriesAll;
    private boolean random;

    private Usage(Usage other) {
        values.addAll(other.values);
        keys.putAll(other.keys);
        readWhole.addAll(other.readWhole);
        carriedKeys.addAll(other.carriedKeys);
        reads = other.reads;
        lengthReads.addAll(other.lengthReads);
        carriesLabels = other.carriesLabels;
        carriesAll = other.carriesAll;
        random = other.random;
    }

    Usage(Query query) {
        reads = Clauses.reads(query);
        List<Expression> expressions = Clauses.expressions(query.clauses());
        Clauses.walk(query.clauses(), this::noteDefinitions);
        expressions.forEach(expression -> Expressions.walk(expression, this::noteDefinitions));
        expressions.forEach(expression -> Expressions.walk(expression, this::noteRead));
        query.columns().forEach(column -> noteWhole(new Read(column.variable())));
    }

    public boolean isId(Variable variable) {
        return variable.type().isEntity() && !values.contains(variable);
    }

    public int reads(Variable variable) {
        return reads.count(variable);
    }

    /** How many of the reads of a path are for its length. */
    public int lengthReads(Variable path) {
        return lengthReads.count(path);
    }

    /** Whether nothing is read of a path but its length. */
    public boolean isOnlyMeasured(Variable path) {
        return lengthReads(path) > 0 && lengthReads(path) == reads(path);
    }

    /** The properties that an id variable may be asked for. */
    public Set<String> keys(Variable entity) {
        Set<String> all = new TreeSet<>(carriedKeys);
        all.addAll(keys.getOrDefault(entity, Set.of()));
        return all;
    }

    public boolean isReadWhole(Variable entity) {
        return carriesAll || readWhole.contains(entity);
    }

    /** Lets each of the variables stand in for the others. */
    Usage treatingAlike(Collection<Variable> entities) {
        Usage alike = new Usage(this);
        Set<String> all = new TreeSet<>();
        entities.forEach(entity -> all.addAll(keys(entity)));
        entities.forEach(entity -> alike.keys.put(entity, all));
        if (entities.stream().anyMatch(readWhole::contains)) {
            alike.readWhole.addAll(entities);
        }
        return alike;
    }

    public Set<String> carriedKeys() {
        return carriedKeys;
    }

    public boolean carriesLabels() {
        return carriesLabels || carriesAll;
    }

    public boolean carriesAll() {
        return carriesAll;
    }

    /** Whether some expression tells the copies of a row apart. */
    public boolean isRandom() {
        return random;
    }

    /** Whether the expression can read any property of an entity in its first operand. */
    public static boolean readsAllOfFirstOperand(Expression expression) {
        if (expression instanceof Operate e) {
            return e.operation() == Operation.MERGE_MAPS
                    || (e.operation() == Operation.INDEX
                            && Types.of(e.operands().get(0)).kind() != Type.Kind.LIST
                            && Types.of(e.operands().get(1)).kind() != Type.Kind.INTEGER);
        }
        return expression instanceof Expression.Call call && READS_ALL.contains(call.function());
    }

    private void noteDefinitions(Clause clause) {
        if (clause instanceof Clause.Let let) {
            noteComputed(let.variable());
        } else if (clause instanceof Clause.Unwind unwind) {
            noteComputed(unwind.item());
        } else if (clause instanceof Clause.CheapestPath cheapest
                && cheapest.key() instanceof Expression.Literal key
                && key.value() instanceof String name) {
            carriedKeys.add(name);
        } else if (clause instanceof Clause.Traversal traversal) {
            values.addAll(traversal.route().elements());
        } else if (clause instanceof Clause.Union union) {
            union.results().forEach(this::noteComputed);
        } else if (clause instanceof Clause.Aggregate aggregate) {
            aggregate.aggregations().forEach(aggregation -> values.add(aggregation.result()));
        }
    }

    private void noteDefinitions(Expression expression) {
        if (expression instanceof Subquery subquery) {
            Clauses.walk(subquery.clauses(), this::noteDefinitions);
        } else if (expression instanceof Reduce reduce) {
            values.addAll(List.of(reduce.item(), reduce.accumulator()));
        } else if (expression instanceof Comprehension e) {
            noteItem(e.item(), e);
        } else if (expression instanceof Quantified e) {
            noteItem(e.item(), e);
        }
    }

    private void noteItem(Variable item, Expression listExpression) {
        if (GraphAccess.occursForEachItem(listExpression)) {
            noteComputed(item);
        } else {
            values.add(item);
        }
    }

    /** A computed node can be looked up by its id; a relationship cannot. */
    private void noteComputed(Variable variable) {
        if (variable.type().kind() != Type.Kind.NODE) {
            values.add(variable);
        }
    }

    private void noteRead(Expression expression) {
        random |= Safety.isRandomCall(expression);
        if (expression instanceof Property property) {
            if (property.target() instanceof Read read && isId(read.variable())) {
                keys.computeIfAbsent(read.variable(), unused -> new TreeSet<>()).add(property.key());
            } else if (mayBeEntity(property.target())) {
                carriedKeys.add(property.key());
            }
        } else if (expression instanceof Expression.Call call
                && call.function().equals("length")
                && call.arguments().get(0) instanceof Read path) {
            lengthReads.add(path.variable());
        } else if (expression instanceof HasLabels test) {
            carriesLabels |= isEntityValue(test.target());
        } else if (expression instanceof Expression.Call call && call.function().equals("labels")) {
            carriesLabels |= isEntityValue(call.arguments().get(0));
        } else if (expression instanceof Expression.Call call
                && Functions.lookup(call.function()).orElseThrow().readsProperties()) {
            carriesAll |= call.arguments().stream()
                    .anyMatch(argument -> Types.of(argument).mayHoldEntity());
        } else if (readsAllOfFirstOperand(expression)
                && mayBeEntity(Expressions.children(expression).get(0))) {
            noteWhole(Expressions.children(expression).get(0));
        }
    }

    private void noteWhole(Expression expression) {
        if (expression instanceof Read read && isId(read.variable())) {
            readWhole.add(read.variable());
        } else {
            carriesAll |= Types.of(expression).mayHoldEntity();
        }
    }

    private boolean isEntityValue(Expression expression) {
        return !(expression instanceof Read read && isId(read.variable())) && mayBeEntity(expression);
    }

    private static boolean mayBeEntity(Expression expression) {
        Type type = Types.of(expression);
        return type.isEntity() || type.kind() == Type.Kind.ANY;
    }
}
