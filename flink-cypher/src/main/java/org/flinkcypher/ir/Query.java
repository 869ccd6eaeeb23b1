package org.flinkcypher.ir;

import java.util.List;
import java.util.Map;
import org.flinkcypher.error.Position;

/**
 * A whole query, checked and with its names resolved.
 *
 * @param variableCount one more than the highest variable id
 * @param parameters where each parameter is first used
 * @param positions where the text has each expression that a later stage may refuse or warn of, by identity: every
 *     call, comparison, property and use of the clock. It also has a read of each variable, where that is declared
 */
public record Query(
        List<Clause> clauses,
        List<Column> columns,
        int variableCount,
        Map<String, Position> parameters,
        Map<Expression, Position> positions) {

    public Query withClauses(List<Clause> others) {
        return new Query(List.copyOf(others), columns, variableCount, parameters, positions);
    }

    public record Column(String name, Variable variable) {}
}
