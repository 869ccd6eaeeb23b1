package org.flinkcypher.semantics;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.HasLabels;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.GeneralPath;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.syntax.Literals;
import org.flinkcypher.syntax.Tokens;
import org.flinkcypher.syntax.grammar.CypherParser;
import org.flinkcypher.syntax.grammar.CypherParser.ChainContext;
import org.flinkcypher.syntax.grammar.CypherParser.GroupContext;
import org.flinkcypher.syntax.grammar.CypherParser.PathContext;
import org.flinkcypher.syntax.grammar.CypherParser.PathCountContext;
import org.flinkcypher.syntax.grammar.CypherParser.PatternContext;
import org.flinkcypher.syntax.grammar.CypherParser.QuantifierContext;
import org.flinkcypher.syntax.grammar.CypherParser.RelationshipContext;
import org.flinkcypher.syntax.grammar.CypherParser.SelectorContext;
import org.flinkcypher.syntax.grammar.CypherParser.VariableContext;
import org.flinkcypher.syntax.grammar.CypherParser.WhereContext;
import org.jspecify.annotations.Nullable;

/** Binds one path pattern that may have a selector, a mode and quantifiers. Its conditions are bound last, as in {@link PatternBinder}. */
final class ChainBinder {
    private final SymbolTable symbols;
    private final PatternContext written;
    private final PatternBinder elements;
    private final List<Variable> paths = new ArrayList<>();
    private final List<Pattern.Node> stops = new ArrayList<>();
    private final List<Function<Scope, GeneralPath.Leg>> legs = new ArrayList<>();
    private final List<WhereContext> wheres = new ArrayList<>();

    ChainBinder(SymbolTable symbols, PatternBinder elements, PatternContext written) {
        this.symbols = symbols;
        this.elements = elements;
        this.written = written;
        name(written.variable());
        add(written.chain());
    }

    /** Whether a pattern has none of what this class is for. */
    static boolean isSimple(PatternContext pattern) {
        return pattern.shortestPath() != null
                || (pattern.selector() == null && pattern.pathMode() == null && isSimple(pattern.chain()));
    }

    private static boolean isSimple(ChainContext chain) {
        return chain.getChildCount() == 1
                && chain.path(0) != null
                && chain.path(0).relationship().stream().allMatch(hop -> hop.quantifier() == null);
    }

    /** @param scope with all the variables of the match */
    Chain finish(Scope scope) {
        ExpressionBinder expressions = new ExpressionBinder(symbols, scope);
        List<Expression> conditions = new ArrayList<>(elements.inlineConditions(scope));
        wheres.forEach(where -> conditions.addAll(Expressions.conjuncts(expressions.where(where))));
        return new Chain(
                paths,
                selection(),
                written.pathMode() != null && written.pathMode().ACYCLIC() != null,
                stops,
                legs.stream().map(leg -> leg.apply(scope)).toList(),
                conditions,
                written);
    }

    private void name(@Nullable VariableContext name) {
        if (name != null) {
            paths.add(elements.declare(name, Type.PATH));
        }
    }

    private void add(ChainContext chain) {
        GroupContext whole = chain.getChildCount() == 1 ? chain.group(0) : null;
        if (whole != null && whole.quantifier() == null) {
            name(whole.variable());
            if (whole.where() != null) {
                wheres.add(whole.where());
            }
            add(whole.chain());
            return;
        }
        for (ParserRuleContext part : chain.getRuleContexts(ParserRuleContext.class)) {
            if (part instanceof PathContext path) {
                add(path);
            } else {
                add((GroupContext) part);
            }
        }
        endWithStop(chain);
    }

    private void add(PathContext path) {
        if (stops.size() > legs.size()) {
            throw invalid(path, "Two nodes need a relationship or a quantified pattern between them");
        }
        stops.add(elements.node(path.node(0).nodeBody()));
        for (int i = 0; i < path.relationship().size(); i++) {
            RelationshipContext relationship = path.relationship(i);
            Variable left = stops.get(stops.size() - 1).variable();
            Pattern.Hop single = relationship.quantifier() == null && relationship.length() == null
                    ? elements.hop(relationship)
                    : null;
            if (single == null) {
                legs.add(repeated(relationship));
            }
            Pattern.Node right = elements.node(path.node(i + 1).nodeBody());
            if (single != null) {
                legs.add(scope -> new GeneralPath.Leg(
                        List.of(left, right.variable()), List.of(single), null, List.of(), Expression.TRUE));
            }
            stops.add(right);
        }
    }

    private Function<Scope, GeneralPath.Leg> repeated(RelationshipContext relationship) {
        if (relationship.quantifier() != null && relationship.length() != null) {
            throw invalid(relationship.quantifier(), "A relationship takes a length or a quantifier, not both");
        }
        Pattern.Length times = relationship.length() != null
                ? PatternBinder.length(relationship.length())
                : times(relationship.quantifier());
        PatternBinder unit = new PatternBinder(symbols, Scope.EMPTY);
        return repeated(
                unit,
                List.of(anonymous(relationship), anonymous(relationship)),
                List.of(unit.singleHop(relationship)),
                times,
                null,
                relationship);
    }

    private void add(GroupContext group) {
        if (group.quantifier() == null) {
            throw invalid(
                    group,
                    "A pattern in parentheses needs a quantifier, such as + or {1,3}, unless it is the whole path");
        }
        if (group.variable() != null) {
            throw invalid(group.variable(), "A path cannot be named inside a quantified pattern");
        }
        PathContext path = group.chain().path(0);
        if (!isSimple(group.chain())
                || path.relationship().isEmpty()
                || path.relationship().stream().anyMatch(hop -> hop.length() != null)) {
            throw invalid(
                    group,
                    "A quantified pattern needs one or more relationships, with no length or quantifier of their own");
        }
        endWithStop(group);
        PatternBinder unit = new PatternBinder(symbols, Scope.EMPTY);
        legs.add(repeated(
                unit,
                path.node().stream().map(node -> unit.node(node.nodeBody())).toList(),
                path.relationship().stream().map(unit::hop).toList(),
                times(group.quantifier()),
                group.where(),
                group));
    }

    /** Inside the leg a name stands for one element, and outside it for the list of them. */
    private Function<Scope, GeneralPath.Leg> repeated(
            PatternBinder unit,
            List<Pattern.Node> written,
            List<Pattern.Hop> hops,
            Pattern.Length times,
            @Nullable WhereContext where,
            ParserRuleContext place) {
        List<Expression> conditions = new ArrayList<>();
        List<Variable> nodes = new ArrayList<>();
        for (Pattern.Node node : written) {
            Variable own = nodes.contains(node.variable()) ? anonymous(place).variable() : node.variable();
            nodes.add(own);
            if (!own.equals(node.variable())) {
                conditions.add(new Operate(Operation.EQUAL, new Read(own), new Read(node.variable())));
            }
            if (!node.labels().equals(LabelTest.NONE)) {
                conditions.add(new HasLabels(new Read(own), node.labels()));
            }
        }
        List<Variable> lists = Stream.concat(nodes.stream(), hops.stream().map(Pattern.Hop::variable))
                .map(element -> elements.declareList(element, place))
                .toList();
        return scope -> {
            Scope inside = scope.with(unit.scope().columns());
            conditions.addAll(unit.inlineConditions(inside));
            conditions.addAll(Expressions.conjuncts(new ExpressionBinder(symbols, inside).where(where)));
            return new GeneralPath.Leg(nodes, hops, times, lists, Expressions.and(conditions));
        };
    }

    private void endWithStop(ParserRuleContext place) {
        if (stops.size() == legs.size()) {
            stops.add(anonymous(place));
        }
    }

    private Pattern.Node anonymous(ParserRuleContext place) {
        return new Pattern.Node(symbols.variable("", Type.NODE, place), LabelTest.NONE);
    }

    private static Pattern.Length times(QuantifierContext quantifier) {
        int min = PatternBinder.bound(quantifier.from, quantifier.PLUS() != null ? 1 : 0);
        int max = quantifier.from != null && quantifier.COMMA() == null
                ? min
                : PatternBinder.bound(quantifier.to, Pattern.Length.UNBOUNDED);
        if (max == 0 || max < min) {
            throw invalid(quantifier, "A quantifier's upper bound must be at least 1, and not below its lower bound");
        }
        return new Pattern.Length(min, max);
    }

    /** Any path will do for {@code ANY}, so the shortest are taken. */
    private Clause.Selection selection() {
        SelectorContext selector = written.selector();
        boolean groupsAfterMode = written.pathMode() != null && written.pathMode().groups != null;
        if (groupsAfterMode && (selector == null || selector.getStart().getType() != CypherParser.SHORTEST)) {
            throw invalid(written.pathMode(), "GROUPS belongs to SHORTEST, as in SHORTEST 2 GROUPS");
        }
        if (selector == null || (selector.ALL() != null && selector.SHORTEST() == null)) {
            return Clause.Selection.ALL;
        }
        boolean groups =
                groupsAfterMode || selector.ALL() != null || selector.GROUP() != null || selector.GROUPS() != null;
        PathCountContext given = selector.pathCount();
        if (given == null && !groups && selector.ANY() == null) {
            throw invalid(selector, "SHORTEST needs a number of paths, as in SHORTEST 1");
        }
        Expression count = given == null
                ? new Literal(1L)
                : given.INTEGER() != null
                        ? new Literal(Literals.integer(given.getStart(), false))
                        : symbols.parameter(Tokens.parameterName(given.getStart()), given);
        return new Clause.Selection(groups ? Clause.Selection.Kind.GROUPS : Clause.Selection.Kind.PATHS, count);
    }

    private static QueryException invalid(ParserRuleContext place, String message) {
        return Faults.at(ErrorCode.INVALID_PATTERN, place, message);
    }
}
