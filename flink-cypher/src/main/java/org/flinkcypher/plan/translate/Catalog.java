package org.flinkcypher.plan.translate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.flinkcypher.error.Position;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.ExpressionText;
import org.flinkcypher.plan.logical.Variables;
import org.jspecify.annotations.Nullable;

/** What all parts of one query's translation share: the target, and the variables that hold each entity's fields. */
final class Catalog {
    private static final int MOST_PROPERTIES_APART = 16;

    private final Query query;
    private final Target target;
    private final Variables variables;
    private final Usage usage;
    private final Map<Variable, Map<Field, Variable>> fields = new HashMap<>();
    private final Map<Variable, Variable> lengths = new HashMap<>();
    private final Map<Variable, CollectedList> collected = new HashMap<>();
    private final Map<Variable, Variable> owners = new HashMap<>();

    Catalog(Query query, Target target, Variables variables) {
        this.query = query;
        this.target = target;
        this.variables = variables;
        usage = new Usage(query);
    }

    Target target() {
        return target;
    }

    Usage usage() {
        return usage;
    }

    Variables variables() {
        return variables;
    }

    @Nullable
    Position position(Expression expression) {
        return query.positions().get(expression);
    }

    Variable fresh(String name, Type type) {
        return variables.fresh(name, type);
    }

    boolean isId(Variable variable) {
        return usage.isId(variable);
    }

    /** The one variable that holds this field of the entity, wherever in the plan it is read. */
    Variable field(Variable entity, Field field) {
        return fields.computeIfAbsent(entity, unused -> new HashMap<>()).computeIfAbsent(field, unused -> {
            String name = ExpressionText.of(entity);
            return owned(
                    entity,
                    field.kind() == Field.Kind.PROPERTY
                            ? name + "." + field.property()
                            : field.kind().name().toLowerCase(Locale.ROOT) + "(" + name + ")");
        });
    }

    /** The length of a matched path, which is known without building the path. */
    Variable length(Variable path) {
        return lengths.computeIfAbsent(path, unused -> owned(path, "length(" + ExpressionText.of(path) + ")"));
    }

    /** Every field that the query may read of the entity, but its id. */
    Map<Variable, Field> fields(Variable entity) {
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
    Optional<Set<String>> propertiesApart(Set<String> tables) {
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
    Variable owner(Variable variable) {
        return owners.getOrDefault(variable, variable);
    }

    void noteCollected(Variable list, CollectedList origin) {
        collected.put(list, origin);
    }

    Optional<CollectedList> collected(Variable list) {
        return Optional.ofNullable(collected.get(list));
    }

    private Variable owned(Variable owner, String name) {
        Variable variable = fresh(name, Type.STORED);
        owners.put(variable, owner);
        return variable;
    }
}
