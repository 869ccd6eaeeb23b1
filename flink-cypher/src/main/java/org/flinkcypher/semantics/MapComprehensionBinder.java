package org.flinkcypher.semantics;

import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Comprehension;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.syntax.Tokens;
import org.flinkcypher.syntax.grammar.CypherParser.MapComprehensionContext;

/**
 * Lowers a map comprehension onto list comprehensions of pairs.
 *
 * <pre>
 * Before: {x IN l WHERE p | a: b}            {k: v IN m WHERE p | a: b}
 * After:  ofPairs([x IN l WHERE p | [a, b]])  ofPairs([k IN keys(m) | [v IN [m[k]] WHERE p | [a, b]][0]])
 * </pre>
 */
record MapComprehensionBinder(SymbolTable symbols, Scope scope, MapComprehensionContext written) {
    /** How many operators stand above what is written. */
    private static final int DEPTH = 5;

    /** @param source the list or map after {@code IN} */
    Expression bind(Expression source) {
        return symbols.below(
                DEPTH,
                written,
                () -> symbols.placed(
                        new Operate(
                                Operation.MAP_OF_PAIRS,
                                written.variable() == null ? overItems(source) : overEntries(source)),
                        written));
    }

    private Expression overItems(Expression list) {
        TypeChecks.require(list, "IN", written.iteration().expression(), Type.Kind.LIST);
        return pairs(list, scope);
    }

    private Expression overEntries(Expression source) {
        TypeChecks.require(
                source, "IN", written.iteration().expression(), Type.Kind.MAP, Type.Kind.NODE, Type.Kind.RELATIONSHIP);
        Variable key = symbols.variable(Tokens.name(written.variable()), Type.STRING, written.variable());
        if (key.name().equals(Tokens.name(written.iteration().variable()))) {
            throw Faults.at(
                    ErrorCode.DUPLICATE_NAME,
                    written.iteration(),
                    "A map comprehension needs different names for its key and its value");
        }
        return SharedValue.in(source, symbols, written, map -> {
            Expression value = new Operate(Operation.LIST, new Operate(Operation.INDEX, map, new Read(key)));
            return new Comprehension(
                    key,
                    symbols.placed(
                            new Expression.Call("keys", map),
                            written.iteration().expression()),
                    Expression.TRUE,
                    new Operate(Operation.INDEX, pairs(value, scope.with(key)), new Literal(0L)));
        });
    }

    private Expression pairs(Expression list, Scope outer) {
        Variable item = symbols.variable(
                Tokens.name(written.iteration().variable()), Types.item(Types.of(list)), written.iteration());
        ExpressionBinder body = new ExpressionBinder(symbols, outer.with(item));
        Expression filter = body.where(written.where());
        Expression key = body.bind(written.key);
        TypeChecks.require(key, "A map's key", written.key, Type.Kind.STRING);
        return new Comprehension(item, list, filter, new Operate(Operation.LIST, key, body.bind(written.value)));
    }
}
