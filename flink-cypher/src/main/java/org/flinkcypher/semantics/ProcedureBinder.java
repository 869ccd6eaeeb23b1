package org.flinkcypher.semantics;

import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.syntax.Tokens;
import org.flinkcypher.syntax.grammar.CypherParser.ProcedureClauseContext;
import org.flinkcypher.syntax.grammar.CypherParser.YieldItemContext;

/** Binds the call of a procedure as the clauses that compute what it yields. */
final class ProcedureBinder {
    private static final String COMPONENTS = "algo.components";
    private static final String DIJKSTRA = "apoc.algo.dijkstra";

    private final SymbolTable symbols;
    private final Scope scope;
    private final ProcedureClauseContext call;
    private final String name;
    private final List<Clause> body = new ArrayList<>();
    /** By the name of the procedure's output. */
    private final Map<String, Variable> yielded = new LinkedHashMap<>();

    ProcedureBinder(SymbolTable symbols, Scope scope, ProcedureClauseContext call) {
        this.symbols = symbols;
        this.scope = scope;
        this.call = call;
        name = call.functionName().getText().replace("`", "");
    }

    /** Adds the clauses, and gives the scope after them. */
    Scope bind(List<Clause> clauses) {
        switch (name) {
            case COMPONENTS -> components(arguments(0, 1));
            case DIJKSTRA -> dijkstra(arguments(4, 6));
            default -> list(Catalogue.named(name).orElseThrow(this::unknown));
        }
        clauses.addAll(
                call.OPTIONAL() == null
                        ? body
                        : List.of(new Clause.Call(true, List.copyOf(body), List.copyOf(yielded.values()))));
        Scope after = scope.with(yielded.values().stream()
                .map(variable -> new Query.Column(variable.name(), variable))
                .toList());
        if (call.where() != null) {
            clauses.add(new Clause.Filter(new ExpressionBinder(symbols, after).where(call.where())));
        }
        return after;
    }

    private QueryException unknown() {
        String known =
                Arrays.stream(Catalogue.values()).map(one -> one.procedure).collect(Collectors.joining(", "));
        return Missing.refusal(name, call)
                .orElseGet(() -> Faults.at(
                        ErrorCode.NOT_SUPPORTED,
                        call,
                        "The procedure " + Faults.quoted(name) + " is not supported. There are only " + known + ", "
                                + COMPONENTS + " and " + DIJKSTRA));
    }

    private void list(Catalogue catalogue) {
        arguments(0, 0);
        declare(Map.of(catalogue.output, Type.STRING));
        body.add(catalogue.listInto(output(catalogue.output, Type.STRING), symbols, call));
    }

    private void components(List<Expression> arguments) {
        declare(ImmutableMap.of("node", Type.NODE, "component", Type.INTEGER, "size", Type.INTEGER));
        Expression types = arguments.isEmpty() ? Expression.NULL : arguments.get(0);
        Variable root = symbols.variable("", Type.NODE, call);
        body.add(new Clause.Components(types, null, output("node", Type.NODE), root, Tokens.position(call)));
        body.add(new Clause.Let(output("component", Type.INTEGER), new Expression.Call("id", new Read(root))));
        Variable size = yielded.get("size");
        if (size != null) {
            Clause members = new Clause.Components(
                    types, null, symbols.variable("", Type.NODE, call), root, Tokens.position(call));
            Clause count = new Clause.Aggregate(
                    List.of(root), List.of(new Clause.Aggregation(size, AggregateFunction.COUNT, false, List.of())));
            body.add(new Clause.Call(false, List.of(members, count), List.of(size)));
        }
    }

    private void dijkstra(List<Expression> arguments) {
        declare(ImmutableMap.of("path", Type.PATH, "weight", Type.FLOAT));
        if (arguments.size() == 6 && !arguments.get(5).equals(new Literal(1L))) {
            throw Faults.at(
                    ErrorCode.NOT_SUPPORTED,
                    call.expression(5),
                    DIJKSTRA + " finds one path: any other number of paths is not supported");
        }
        List<Variable> ends = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            TypeChecks.require(arguments.get(i), DIJKSTRA, call.expression(i), Type.Kind.NODE);
            ends.add(symbols.variable("", Type.NODE, call.expression(i)));
            body.add(new Clause.Let(ends.get(i), arguments.get(i)));
        }
        Variable path = output("path", Type.PATH);
        Expression missing = arguments.size() > 4 ? arguments.get(4) : Expression.NULL;
        body.add(new Clause.CheapestPath(
                ends.get(0),
                ends.get(1),
                arguments.get(2),
                arguments.get(3),
                missing,
                path,
                output("weight", Type.FLOAT),
                Tokens.position(call)));
    }

    private List<Expression> arguments(int least, int most) {
        int given = call.expression().size();
        if (given < least || given > most) {
            throw Faults.at(
                    ErrorCode.INVALID_ARGUMENT,
                    call,
                    name + " takes " + (most == 0 ? "no" : least + " to " + most) + " arguments, not " + given);
        }
        return new ExpressionBinder(symbols, scope).bindAll(call.expression());
    }

    private void declare(Map<String, Type> outputs) {
        if (call.yields() == null || call.yields().STAR() != null) {
            outputs.forEach((output, type) -> declare(output, output, type, call));
            return;
        }
        for (YieldItemContext item : call.yields().yieldItem()) {
            String output = Tokens.name(item.name());
            Type type = outputs.get(output);
            if (type == null) {
                throw Faults.at(
                        ErrorCode.UNKNOWN_VARIABLE,
                        item,
                        name + " yields " + String.join(", ", outputs.keySet()) + ", but no " + Faults.quoted(output));
            }
            declare(output, item.variable() == null ? output : Tokens.name(item.variable()), type, item);
        }
    }

    private void declare(String output, String as, Type type, ParserRuleContext place) {
        if (scope.find(as) != null
                || yielded.containsKey(output)
                || yielded.values().stream()
                        .anyMatch(variable -> variable.name().equals(as))) {
            throw Faults.at(
                    ErrorCode.DUPLICATE_NAME,
                    place,
                    "Variable " + Faults.quoted(as) + " is already declared. Yield each output once, under a new name");
        }
        yielded.put(output, symbols.variable(as, type, place));
    }

    private Variable output(String output, Type type) {
        return Objects.requireNonNullElseGet(yielded.get(output), () -> symbols.variable("", type, call));
    }
}
