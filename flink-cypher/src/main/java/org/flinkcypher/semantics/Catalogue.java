package org.flinkcypher.semantics;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.antlr.v4.runtime.ParserRuleContext;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.syntax.Tokens;

/** The procedures that list what the graph holds, as queries over it. Their answers so follow its changes. */
enum Catalogue {
    LABELS("db.labels", "label"),
    TYPES("db.relationshipTypes", "relationshipType"),
    KEYS("db.propertyKeys", "propertyKey");

    final String procedure;
    final String output;

    Catalogue(String procedure, String output) {
        this.procedure = procedure;
        this.output = output;
    }

    static Optional<Catalogue> named(String procedure) {
        return Arrays.stream(values())
                .filter(one -> one.procedure.equals(procedure))
                .findFirst();
    }

    /** Gives each name once, in order. */
    Clause listInto(Variable name, SymbolTable symbols, ParserRuleContext place) {
        List<Clause.Branch> sources = switch (this) {
            case LABELS -> List.of(ofEach(Type.NODE, "labels", symbols, place));
            case TYPES -> List.of(ofEach(Type.RELATIONSHIP, "type", symbols, place));
            case KEYS ->
                List.of(ofEach(Type.NODE, "keys", symbols, place), ofEach(Type.RELATIONSHIP, "keys", symbols, place));
        };
        Variable names = symbols.variable("", Type.STORED, place);
        return new Clause.Call(
                false,
                List.of(
                        new Clause.Union(sources, List.of(names)),
                        new Clause.Aggregate(List.of(names), List.of()),
                        new Clause.Unwind(new Read(names), name),
                        new Clause.Aggregate(List.of(name), List.of()),
                        new Clause.OrderBy(List.of(new Clause.SortItem(new Read(name), false)))),
                List.of(name));
    }

    private static Clause.Branch ofEach(Type kind, String function, SymbolTable symbols, ParserRuleContext place) {
        Variable element = symbols.variable("", kind, place);
        Supplier<Pattern.Node> end = () -> new Pattern.Node(symbols.variable("", Type.NODE, place), LabelTest.NONE);
        Pattern all = kind.equals(Type.NODE)
                ? Pattern.of(new Pattern.Node(element, LabelTest.NONE))
                : new Pattern(
                        null,
                        Pattern.Selector.ALL,
                        List.of(end.get(), end.get()),
                        List.of(new Pattern.Hop(element, LabelTest.NONE, Pattern.Direction.OUT, null)));
        Variable names = symbols.variable("", Type.STORED, place);
        return new Clause.Branch(
                List.of(
                        new Clause.Match(false, List.of(all), Expression.TRUE, Tokens.position(place)),
                        new Clause.Let(names, new Expression.Call(function, new Read(element)))),
                List.of(names));
    }
}
