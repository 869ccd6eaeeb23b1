package org.flinkcypher.plan.rows;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.flinkcypher.graph.Field;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.ExpressionText;
import org.flinkcypher.plan.logical.Variables;

/** Gives each field of an entity one variable, the same in every plan of the query. */
final class FieldVariables {
    private final Variables variables;
    private final Map<Variable, Map<Field, Variable>> fields = new HashMap<>();
    private final Map<Map.Entry<Variable, Integer>, Variable> derived = new HashMap<>();
    private final Map<Variable, Variable> lengths = new HashMap<>();
    private final Map<Variable, Variable> owners = new HashMap<>();

    FieldVariables(Variables variables) {
        this.variables = variables;
    }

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

    Variable derived(Variable element, int number, String name) {
        return derived.computeIfAbsent(
                Map.entry(element, number), unused -> owned(element, name + "(" + ExpressionText.of(element) + ")"));
    }

    Variable length(Variable path) {
        return lengths.computeIfAbsent(path, unused -> owned(path, "length(" + ExpressionText.of(path) + ")"));
    }

    Variable owner(Variable variable) {
        return owners.getOrDefault(variable, variable);
    }

    private Variable owned(Variable owner, String name) {
        Variable variable = variables.fresh(name, Type.STORED);
        owners.put(variable, owner);
        return variable;
    }
}
