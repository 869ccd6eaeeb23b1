package org.flinkcypher.semantics;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Pattern.Direction;
import org.flinkcypher.ir.Pattern.Length;
import org.flinkcypher.ir.Pattern.Selector;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.syntax.Literals;
import org.flinkcypher.syntax.Tokens;
import org.flinkcypher.syntax.grammar.CypherParser.BarePathContext;
import org.flinkcypher.syntax.grammar.CypherParser.LabelsContext;
import org.flinkcypher.syntax.grammar.CypherParser.LengthContext;
import org.flinkcypher.syntax.grammar.CypherParser.MapEntryContext;
import org.flinkcypher.syntax.grammar.CypherParser.NodeBodyContext;
import org.flinkcypher.syntax.grammar.CypherParser.NodeContext;
import org.flinkcypher.syntax.grammar.CypherParser.PathContext;
import org.flinkcypher.syntax.grammar.CypherParser.PatternContext;
import org.flinkcypher.syntax.grammar.CypherParser.PropertiesContext;
import org.flinkcypher.syntax.grammar.CypherParser.RelationshipContext;
import org.flinkcypher.syntax.grammar.CypherParser.ShortestPathContext;
import org.flinkcypher.syntax.grammar.CypherParser.VariableContext;
import org.flinkcypher.syntax.grammar.CypherParser.WhereContext;
import org.jspecify.annotations.Nullable;

/** Binds the patterns of one match. Inline conditions are bound last, since they may read any of its variables. */
final class PatternBinder {
    private record Inline(
            Variable element,
            boolean isList,
            @Nullable LabelsContext labels,
            @Nullable PropertiesContext properties,
            @Nullable WhereContext where) {}

    private final SymbolTable symbols;
    private final List<Pattern> patterns = new ArrayList<>();
    private final List<Inline> inlines = new ArrayList<>();
    /** Null where a relationship may be matched twice. */
    private final @Nullable Set<String> relationshipNames;

    private Scope scope;
    private @Nullable VariableContext firstDeclared;

    PatternBinder(SymbolTable symbols, Scope scope) {
        this(symbols, scope, new HashSet<>());
    }

    private PatternBinder(SymbolTable symbols, Scope scope, @Nullable Set<String> relationshipNames) {
        this.symbols = symbols;
        this.scope = scope;
        this.relationshipNames = relationshipNames;
    }

    /** For the next pattern of the same match, whose conditions are kept apart. */
    PatternBinder next(boolean mayRepeatRelationships) {
        return new PatternBinder(symbols, scope, mayRepeatRelationships ? null : relationshipNames);
    }

    List<Pattern> patterns() {
        return patterns;
    }

    Scope scope() {
        return scope;
    }

    void add(PatternContext pattern) {
        Variable path = pathVariable(pattern.variable());
        if (pattern.shortestPath() != null) {
            add(path, pattern.shortestPath());
        } else {
            add(
                    path,
                    Selector.ALL,
                    nodes(pattern.chain().path(0)),
                    pattern.chain().path(0).relationship());
        }
    }

    void add(@Nullable VariableContext name, BarePathContext path) {
        List<NodeBodyContext> nodes = new ArrayList<>(List.of(path.nodeBody()));
        path.node().forEach(node -> nodes.add(node.nodeBody()));
        add(pathVariable(name), Selector.ALL, nodes, path.relationship());
    }

    void add(@Nullable Variable path, ShortestPathContext shortest) {
        List<RelationshipContext> relationships = shortest.path().relationship();
        String function = shortest.getStart().getText() + "()";
        if (relationships.size() != 1) {
            throw Faults.at(
                    ErrorCode.INVALID_PATTERN,
                    shortest,
                    function + " needs a pattern of one relationship, such as (a)-[*]->(b)");
        }
        RelationshipContext relationship = relationships.get(0);
        if (relationship.variable() != null) {
            scope.unused(relationship.variable());
            if (relationship.length() == null) {
                throw Faults.at(
                        ErrorCode.INVALID_PATTERN,
                        relationship,
                        "A named relationship in " + function + " needs a length, such as *1");
            }
        }
        if (relationship.length() != null && length(relationship.length()).min() > 1) {
            throw Faults.at(
                    ErrorCode.INVALID_PATTERN,
                    relationship.length(),
                    "The least length in " + function + " must be 0 or 1");
        }
        Selector selector = shortest.SHORTESTPATH() != null ? Selector.SHORTEST : Selector.ALL_SHORTEST;
        add(path, selector, nodes(shortest.path()), relationships);
    }

    /** For a pattern inside an expression, whose variables nothing could read. */
    void requireNoNewVariables() {
        if (firstDeclared != null) {
            throw Faults.at(
                    ErrorCode.UNKNOWN_VARIABLE,
                    firstDeclared,
                    "Variable " + Faults.quoted(Tokens.name(firstDeclared))
                            + " is not defined, and a pattern in an expression cannot declare it. Use EXISTS { }");
        }
    }

    Clause.Match match(boolean optional, @Nullable WhereContext where, ParserRuleContext place) {
        List<Expression> conditions = inlineConditions(scope);
        conditions.addAll(Expressions.conjuncts(new ExpressionBinder(symbols, scope).where(where)));
        return new Clause.Match(optional, List.copyOf(patterns), Expressions.and(conditions), Tokens.position(place));
    }

    /** Computed labels, properties and {@code WHERE} inside the elements so far. */
    List<Expression> inlineConditions(Scope visible) {
        ExpressionBinder expressions = new ExpressionBinder(symbols, visible);
        List<Expression> conditions = new ArrayList<>();
        for (Inline inline : inlines) {
            LabelsContext labels = inline.labels();
            PropertiesContext properties = inline.properties();
            if (labels != null && Labels.isComputed(labels)) {
                conditions.addAll(ofEach(
                        inline, labels, element -> List.of(new ComputedLabels(expressions, element).test(labels))));
            }
            if (properties != null) {
                conditions.addAll(ofEach(inline, properties, element -> equalities(element, properties, expressions)));
            }
            conditions.addAll(Expressions.conjuncts(expressions.where(inline.where())));
        }
        return conditions;
    }

    private List<Expression> ofEach(
            Inline inline, ParserRuleContext place, Function<Expression, List<Expression>> conditions) {
        Variable element = inline.isList() ? symbols.variable("", Type.RELATIONSHIP, place) : inline.element();
        List<Expression> tests = conditions.apply(new Read(element));
        return !inline.isList() || tests.isEmpty()
                ? tests
                : List.of(new Expression.Quantified(
                        Expression.Quantifier.ALL, element, new Read(inline.element()), Expressions.and(tests)));
    }

    private List<Expression> equalities(
            Expression element, PropertiesContext properties, ExpressionBinder expressions) {
        if (properties.map() == null) {
            throw Faults.at(
                    ErrorCode.NOT_SUPPORTED,
                    properties,
                    "A parameter cannot stand for a pattern's length or properties. Write a number, or {key: $name.key}");
        }

        List<Expression> equalities = new ArrayList<>();
        for (MapEntryContext entry : properties.map().mapEntry()) {
            Expression property = symbols.placed(new Expression.Property(element, Tokens.name(entry.name())), entry);
            equalities.add(symbols.placed(
                    new Operate(Operation.EQUAL, property, expressions.bind(entry.expression())), entry));
        }
        return equalities;
    }

    private void add(
            @Nullable Variable path,
            Selector selector,
            List<NodeBodyContext> writtenNodes,
            List<RelationshipContext> relationships) {
        List<Pattern.Node> nodes = new ArrayList<>(List.of(node(writtenNodes.get(0))));
        List<Pattern.Hop> hops = new ArrayList<>();
        for (int i = 0; i < relationships.size(); i++) {
            hops.add(hop(relationships.get(i), selector));
            nodes.add(node(writtenNodes.get(i + 1)));
        }
        patterns.add(new Pattern(path, selector, List.copyOf(nodes), List.copyOf(hops)));
    }

    Pattern.Node node(NodeBodyContext node) {
        Variable variable = element(node.variable(), Type.NODE, node);
        inlines.add(new Inline(variable, false, node.labels(), node.properties(), node.where()));
        return new Pattern.Node(variable, Labels.of(node.labels()));
    }

    Pattern.Hop hop(RelationshipContext relationship) {
        return hop(relationship, Selector.ALL);
    }

    /** One step of a relationship that has a length or a quantifier. */
    Pattern.Hop singleHop(RelationshipContext relationship) {
        return hopOfLength(relationship, null);
    }

    private Pattern.Hop hop(RelationshipContext relationship, Selector selector) {
        if (relationship.quantifier() != null) {
            throw Faults.at(
                    ErrorCode.INVALID_PATTERN,
                    relationship.quantifier(),
                    "A quantifier can stand only in MATCH, EXISTS { }, COUNT { } or COLLECT { }. Here, write a length such as *1..3");
        }
        return hopOfLength(
                relationship,
                relationship.length() != null
                        ? length(relationship.length())
                        : selector != Selector.ALL ? new Length(1, 1) : null);
    }

    private Pattern.Hop hopOfLength(RelationshipContext relationship, @Nullable Length length) {
        if ((length != null || relationship.length() != null) && relationship.where() != null) {
            throw Faults.at(
                    ErrorCode.INVALID_PATTERN,
                    relationship.where(),
                    "A variable-length relationship cannot have a WHERE inside it. Use all(r IN list WHERE ...)");
        }
        LabelsContext types = relationship.labels();
        if (types != null
                && types.colonLabels() != null
                && types.colonLabels().COLON().size() > 1) {
            throw Faults.at(
                    ErrorCode.INVALID_PATTERN, types, "A relationship has one type. Write :A|B for either of two");
        }
        VariableContext name = relationship.variable();
        Variable variable =
                element(name, length == null ? Type.RELATIONSHIP : Type.listOf(Type.RELATIONSHIP), relationship);
        if (name != null && relationshipNames != null && !relationshipNames.add(Tokens.name(name))) {
            throw Faults.at(
                    ErrorCode.INVALID_PATTERN,
                    name,
                    Faults.quoted(Tokens.name(name)) + " names two relationships, but a match uses each only once");
        }
        inlines.add(new Inline(variable, length != null, types, relationship.properties(), relationship.where()));
        boolean in = relationship.LT() != null;
        boolean out = relationship.GT() != null;
        Direction direction = in == out ? Direction.BOTH : out ? Direction.OUT : Direction.IN;
        return new Pattern.Hop(variable, Labels.of(types), direction, length);
    }

    private Variable element(@Nullable VariableContext written, Type type, ParserRuleContext place) {
        if (written == null) {
            return symbols.variable("", type, place);
        }
        String name = Tokens.name(written);
        Variable bound = scope.find(name);
        if (bound == null) {
            return declare(written, type);
        }
        if (!mayBe(bound.type(), type)) {
            String wanted = type.isEntity() ? TypeChecks.describe(type.kind()) : "a list of relationships";
            throw Faults.at(
                    ErrorCode.TYPE_MISMATCH,
                    written,
                    "Variable " + Faults.quoted(name) + " is "
                            + TypeChecks.describe(bound.type().kind()) + ", but the pattern needs " + wanted);
        }
        return bound;
    }

    private static boolean mayBe(Type known, Type wanted) {
        return switch (known.kind()) {
            case ANY, NULL -> true;
            case LIST -> wanted.kind() == Type.Kind.LIST && mayBe(known.item(), wanted.item());
            default -> known.equals(wanted);
        };
    }

    private @Nullable Variable pathVariable(@Nullable VariableContext name) {
        return name == null ? null : declare(name, Type.PATH);
    }

    /** Declares the list that an element of a quantified pattern is outside it. */
    Variable declareList(Variable element, ParserRuleContext place) {
        Variable list = symbols.variable(
                element.name().isEmpty() ? "" : scope.unused(element.name(), place),
                Type.listOf(element.type()),
                place);
        scope = element.name().isEmpty() ? scope : scope.with(list);
        return list;
    }

    Variable declare(VariableContext name, Type type) {
        Variable variable = symbols.variable(scope.unused(name), type, name);
        scope = scope.with(variable);
        if (firstDeclared == null) {
            firstDeclared = name;
        }
        return variable;
    }

    private static List<NodeBodyContext> nodes(PathContext path) {
        return path.node().stream().map(NodeContext::nodeBody).toList();
    }

    static Length length(LengthContext length) {
        boolean exact = length.from != null && length.DOTS() == null;
        int min = bound(length.from, 1);
        return new Length(min, exact ? min : bound(length.to, Length.UNBOUNDED));
    }

    /** No path is longer than an int can count, so a greater bound is none. */
    static int bound(@Nullable Token written, int absent) {
        return written == null ? absent : (int) Math.min(Literals.integer(written, false), Length.UNBOUNDED);
    }
}
