package org.flinkcypher.plan.rows;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.cost.Costs;
import org.flinkcypher.plan.cost.Estimator;
import org.flinkcypher.plan.logical.Variables;

/** What all plans of one query share: the target, the estimates, and the variables that hold each entity's fields. */
public final class Catalog {
    private static final int MOST_PROPERTIES_APART = 16;

    private final Target target;
    private final Variables variables;
    private final Usage usage;
    private final Estimator estimator;
    private final Costs costs;
    private final FieldVariables fields;
    private final DerivedFields derived;

    public Catalog(Query query, Target target, Variables variables) {

        this.target = target;
        this.variables = variables;
        usage = new Usage(query);
        estimator = new Estimator(target.statistics(), target.continuous());
        costs = new Costs(estimator, target.resident(), target.probesKeptGraph());
        fields = new FieldVariables(variables);
        derived = new DerivedFields(fields);
    }

    private Catalog(Catalog other, Usage usage) {
        this.usage = usage;

        target = other.target;
        variables = other.variables;
        estimator = other.estimator;
        costs = other.costs;
        fields = other.fields;
        derived = other.derived;
    }

    /** The same, in which each of the entities offers the fields of all, and so can stand in for the others. */
    public Catalog treatingAlike(Collection<Variable> entities) {
        return new Catalog(this, usage.treatingAlike(entities));
    }

    public Estimator estimator() {
        return estimator;
    }

    public Costs costs() {
        return costs;
    }

    public Target target() {
        return target;
    }

    public Usage usage() {
        return usage;
    }

    public DerivedFields derived() {
        return derived;
    }

    public Variables variables() {
        return variables;
    }

    public Variable fresh(String name, Type type) {
        return variables.fresh(name, type);
    }

    public boolean isId(Variable variable) {
        return usage.isId(variable);
    }

    /** The one variable that holds this field of the entity, wherever in the plan it is read. */
    public Variable field(Variable entity, Field field) {
        return fields.field(entity, field);
    }

    /** The length of a matched path or of a hop's list of relationships, which is known without building it. */
    public Variable length(Variable path) {
        return fields.length(path);
    }

    /** Every field that the query may read of the entity, but its id. */
    public Map<Variable, Field> fields(Variable entity) {
        List<Field> all = new ArrayList<>(List.of(Field.LABELS));
        if (entity.type().kind() == Type.Kind.RELATIONSHIP) {
            all.addAll(List.of(Field.START, Field.END));
        }
        usage.keys(entity).forEach(key -> all.add(Field.property(key)));
        if (usage.isReadWhole(entity)) {
            all.add(Field.PROPERTIES);
            if (entity.type().kind() == Type.Kind.NODE) {
                target.schema()
                        .tables(TableSchema.Kind.NODES)
                        .forEach(table -> propertiesApart(Set.of(table.name()))
                                .ifPresent(keys -> keys.forEach(key -> all.add(Field.property(key)))));
            }
        }
        Map<Variable, Field> byVariable = new LinkedHashMap<>();
        all.forEach(field -> byVariable.put(field(entity, field), field));
        return byVariable;
    }

    /**
     * Over a resident graph, all properties of some node tables, if they are few and known. A whole node is then put
     * together from those after its lookup, since an index of maps would take several times the memory.
     */
    public Optional<Set<String>> propertiesApart(Set<String> tables) {
        Set<String> keys = new LinkedHashSet<>();
        for (String name : tables) {
            TableSchema table = target.schema().table(name);
            if (table.open()) {
                return Optional.empty();
            }
            keys.addAll(table.properties().keySet());
        }
        return Optional.of(keys).filter(few -> target.resident() && few.size() <= MOST_PROPERTIES_APART);
    }

    /** The entity or path that a variable is a field of; any other variable is its own owner. */
    public Variable owner(Variable variable) {
        return fields.owner(variable);
    }

    /** The variables that an expression reads: an entity's field where it reads just that, and otherwise its id. */
    public Set<Variable> columnsRead(Expression expression) {
        Set<Variable> columns = new LinkedHashSet<>();
        Multiset<Variable> bare = LinkedHashMultiset.create();
        Expressions.addReads(expression, bare);
        Expressions.walk(expression, part -> {
            boolean readsLabels = part instanceof Expression.HasLabels
                    || (part instanceof Expression.Call call
                            && Set.of("labels", "type").contains(call.function()));
            if ((readsLabels || part instanceof Expression.Property)
                    && Expressions.children(part).get(0) instanceof Expression.Read entity
                    && isId(entity.variable())) {
                columns.add(field(
                        entity.variable(),
                        part instanceof Expression.Property property ? Field.property(property.key()) : Field.LABELS));
                bare.remove(entity.variable());
            }
        });
        for (Expression.Operate read : DerivedFields.readsIn(expression)) {
            if (bare.remove(DerivedFields.elementOf(read))) {
                columns.add(derived.fieldOf(read));
            }
        }
        columns.addAll(bare);
        return columns;
    }
}
