package org.flinkcypher.semantics;

import java.util.Arrays;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Type.Kind;
import org.flinkcypher.syntax.grammar.CypherParser.CallContext;

/** Refuses operands that can never fit. What only might not fit is left to fail on its row. */
final class TypeChecks {
    private TypeChecks() {}

    static void require(Expression operand, String user, ParserRuleContext place, Kind... accepted) {
        Kind actual = Types.of(operand).kind();
        if (Arrays.stream(accepted).anyMatch(kind -> mayBe(actual, kind))) {
            return;
        }
        List<String> wanted = Arrays.stream(accepted).map(TypeChecks::describe).toList();
        int last = wanted.size() - 1;
        String choices = (last == 0 ? "" : String.join(", ", wanted.subList(0, last)) + " or ") + wanted.get(last);
        throw Faults.at(ErrorCode.TYPE_MISMATCH, place, user + " needs " + choices + ", not " + describe(actual));
    }

    static void requireArguments(CallContext call, int min, int max) {
        String name = call.functionName().getText() + "()";
        if (call.STAR() != null) {
            throw Faults.at(ErrorCode.INVALID_AGGREGATION, call, "Only count(*) takes a *");
        }
        int given = call.expression().size();
        if (given >= min && given <= max) {
            return;
        }
        int limit = given < min ? min : max;
        String bound = min == max ? "" : given < min ? "at least " : "at most ";
        throw Faults.at(
                ErrorCode.INVALID_ARGUMENT,
                call,
                name + " takes " + bound + limit + (limit == 1 ? " argument" : " arguments") + ", not " + given);
    }

    static String describe(Kind kind) {
        return switch (kind) {
            case ANY -> "any value";
            case NULL -> "null";
            case STORED -> "a property's or parameter's value";
            case BOOLEAN -> "a boolean";
            case INTEGER -> "an integer";
            case FLOAT -> "a float";
            case DECIMAL -> "a decimal";
            case NUMBER -> "a number";
            case STRING -> "a string";
            case TEMPORAL -> "a temporal value";
            case LIST -> "a list";
            case MAP -> "a map";
            case NODE -> "a node";
            case RELATIONSHIP -> "a relationship";
            case PATH -> "a path";
        };
    }

    private static boolean mayBe(Kind actual, Kind wanted) {
        return switch (actual) {
            case ANY, NULL -> true;
            case STORED -> wanted != Kind.NODE && wanted != Kind.RELATIONSHIP && wanted != Kind.PATH;
            case INTEGER, FLOAT -> wanted == actual || wanted == Kind.NUMBER || wanted == Kind.ANY;
            case DECIMAL, NUMBER ->
                wanted == Kind.NUMBER || wanted == Kind.INTEGER || wanted == Kind.FLOAT || wanted == Kind.ANY;
            default -> wanted == actual || wanted == Kind.ANY;
        };
    }
}
