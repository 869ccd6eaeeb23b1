package org.flinkcypher.plan;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.semantics.Types;
import org.jspecify.annotations.Nullable;

/** Follows the types of properties to a query's result, so that a sum of decimals leaves as a column of decimals. */
public final class ResultTypes {
    private static final Set<AggregateFunction> SELECTING =
            Set.of(AggregateFunction.MIN, AggregateFunction.MAX, AggregateFunction.FIRST);

    private final SchemaUse use;
    private final Map<Variable, Type> types = new HashMap<>();
    private final Map<Variable, Set<Property>> origins = new HashMap<>();

    /** A property of one table. */
    public record Property(String table, String name) {}

    /** @param origins the properties of which every value is a copy; none if some value may be computed */
    public record Column(Type type, Set<Property> origins) {}

    private ResultTypes(SchemaUse use) {
        this.use = use;
    }

    /** All that the tables tell of each column. */
    public static List<Column> columns(Query query, GraphSchema schema) {
        ResultTypes inferred = new ResultTypes(new SchemaUse(query, schema));
        query.clauses().forEach(inferred::add);
        return query.columns().stream()
                .map(Query.Column::variable)
                .map(column -> new Column(inferred.typeOf(column), inferred.originsOf(column)))
                .toList();
    }

    /** A column that holds no decimals keeps the type that the query's text gives it. */
    static List<Type> of(Query query, GraphSchema schema) {
        return Streams.zip(
                        columns(query, schema).stream(),
                        query.columns().stream(),
                        (inferred, written) -> inferred.type().holdsDecimals()
                                ? inferred.type()
                                : written.variable().type())
                .toList();
    }

    private void add(Clause clause) {
        if (clause instanceof Clause.Let let) {
            types.put(let.variable(), Types.of(let.value(), this::known));
            origins.put(let.variable(), originsOf(let.value()));
        } else if (clause instanceof Clause.Unwind unwind) {
            types.put(unwind.item(), Types.item(Types.of(unwind.list(), this::known)));
        } else if (clause instanceof Clause.Aggregate aggregate) {
            for (Clause.Aggregation call : aggregate.aggregations()) {
                Type argument = call.arguments().isEmpty()
                        ? Type.NULL
                        : Types.of(call.arguments().get(0), this::known);
                types.put(call.result(), Types.ofAggregate(call.function(), argument));
                if (SELECTING.contains(call.function())) {
                    origins.put(call.result(), originsOf(call.arguments().get(0)));
                }
            }
        } else if (clause instanceof Clause.Call call) {
            call.body().forEach(this::add);
        } else if (clause instanceof Clause.Union union) {
            for (Clause.Branch branch : union.branches()) {
                branch.clauses().forEach(this::add);
                for (int c = 0; c < branch.results().size(); c++) {
                    types.merge(union.results().get(c), typeOf(branch.results().get(c)), Type::either);
                    origins.merge(
                            union.results().get(c), originsOf(branch.results().get(c)), ResultTypes::either);
                }
            }
        }
    }

    private Type typeOf(Variable variable) {
        return types.getOrDefault(variable, variable.type());
    }

    private @Nullable Type known(Expression part) {
        return part instanceof Expression.Read read ? types.get(read.variable()) : use.propertyType(part);
    }

    private Set<Property> originsOf(Variable variable) {
        return origins.getOrDefault(variable, Set.of());
    }

    private Set<Property> originsOf(Expression value) {
        if (value instanceof Expression.Read read) {
            return originsOf(read.variable());
        } else if (value instanceof Expression.Property property
                && Types.of(property.target()).isEntity()) {
            return use.tables(property.target()).stream()
                    .filter(table -> table.open() || table.properties().containsKey(property.key()))
                    .map(table -> new Property(table.name(), property.key()))
                    .collect(Collectors.toSet());
        }
        return Set.of();
    }

    private static Set<Property> either(Set<Property> a, Set<Property> b) {
        return a.isEmpty() || b.isEmpty() ? Set.of() : Sets.union(a, b);
    }
}
