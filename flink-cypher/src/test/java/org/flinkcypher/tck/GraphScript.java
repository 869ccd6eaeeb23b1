package org.flinkcypher.tck;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.semantics.Binder;
import org.flinkcypher.syntax.grammar.CypherLexer;
import org.flinkcypher.testing.Effort;
import org.flinkcypher.testing.NaiveEvaluator;
import org.flinkcypher.testing.TestGraph;
import org.flinkcypher.value.Entity;
import org.flinkcypher.value.NodeValue;

/**
 * Runs a scenario's set-up statement. The binder reads it with {@code MATCH} for each {@code CREATE} and an
 * {@code UNWIND} for each {@code DELETE}. Those clauses are carried out here, and the others by the naive evaluator.
 */
final class GraphScript {
    private static final String DELETED = "deleted relationship";

    private final TestGraph graph;
    private final Set<Integer> creatingLines = new HashSet<>();
    private List<Map<Variable, Object>> rows = List.of(new LinkedHashMap<>());

    private GraphScript(TestGraph graph) {
        this.graph = graph;
    }

    static TestGraph build(List<String> statements) {
        TestGraph graph = TestGraph.open();
        for (String statement : statements) {
            GraphScript script = new GraphScript(graph);
            Binder.bind(script.asReadingQuery(statement)).clauses().forEach(script::run);
        }
        return graph;
    }

    /** Each {@code CREATE} or {@code MATCH} starts a line, by which the two are told apart once bound. */
    private String asReadingQuery(String statement) {
        List<String> lines = new ArrayList<>(List.of(""));
        String previous = "";
        for (Token token : new CypherLexer(CharStreams.fromString(statement)).getAllTokens()) {
            String word = token.getText().replace("\n", "\\n");
            int last = lines.size() - 1;
            if (word.equals("CREATE")
                    && creatingLines.contains(lines.size())
                    && !lines.get(last).contains(" WITH ")) {
                lines.set(last, lines.get(last) + ",");
            } else if (word.equals("CREATE") || word.equals("MATCH")) {
                lines.add("MATCH");
                if (word.equals("CREATE")) {
                    creatingLines.add(lines.size());
                }
            } else if (previous.equals("DELETE")) {
                lines.add("UNWIND " + word + " AS `" + DELETED + "`");
            } else if (!word.equals("DELETE") && !word.equals(";")) {
                lines.set(last, lines.get(last) + " " + word);
            }
            previous = word;
        }
        return String.join("\n", lines) + " RETURN 0";
    }

    private void run(Clause clause) {
        if (clause instanceof Clause.Match match
                && creatingLines.contains(match.position().line())) {
            rows.forEach(row -> match.patterns().forEach(pattern -> create(pattern, match.where(), row)));
        } else if (clause instanceof Clause.Unwind unwind
                && unwind.item().name().equals(DELETED)) {
            rows.forEach(row -> graph.delete(TestGraph.RELATIONSHIPS, ((Entity) evaluate(unwind.list(), row)).id()));
        } else {
            rows = read(clause, rows);
        }
    }

    private void create(Pattern pattern, Expression where, Map<Variable, Object> row) {
        List<Long> ids = new ArrayList<>();
        for (Pattern.Node node : pattern.nodes()) {
            if (!row.containsKey(node.variable())) {
                List<String> labels = names(node.labels());
                Map<String, Object> properties = properties(node.variable(), where, row);
                row.put(node.variable(), new NodeValue(graph.addNode(labels, properties), labels, properties));
            }
            ids.add(((Entity) row.get(node.variable())).id());
        }
        for (int i = 0; i < pattern.hops().size(); i++) {
            Pattern.Hop hop = pattern.hops().get(i);
            boolean forwards = hop.direction() == Pattern.Direction.OUT;
            graph.addRelationship(
                    names(hop.types()).get(0),
                    ids.get(forwards ? i : i + 1),
                    ids.get(forwards ? i + 1 : i),
                    properties(hop.variable(), where, row));
        }
    }

    private Map<String, Object> properties(Variable element, Expression where, Map<Variable, Object> row) {
        Map<String, Object> properties = new HashMap<>();
        for (Expression conjunct : Expressions.conjuncts(where)) {
            List<Expression> sides = ((Operate) conjunct).operands();
            Expression.Property property = (Expression.Property) sides.get(0);
            if (property.target().equals(new Read(element))) {
                properties.put(property.key(), evaluate(sides.get(1), row));
            }
        }
        return properties;
    }

    private static List<String> names(LabelTest labels) {
        return labels instanceof LabelTest.All all
                ? all.operands().stream().flatMap(one -> names(one).stream()).toList()
                : List.of(((LabelTest.Name) labels).name());
    }

    private Object evaluate(Expression expression, Map<Variable, Object> row) {
        if (expression instanceof Literal literal) {
            return literal.value();
        }
        Variable result = new Variable(Integer.MAX_VALUE - 1, "", Type.ANY);
        return read(new Clause.Let(result, expression), List.of(row)).get(0).get(result);
    }

    /** Runs one clause over rows, which it hands to the evaluator as a list to unwind. */
    private List<Map<Variable, Object>> read(Clause clause, List<Map<Variable, Object>> input) {
        List<Variable> known =
                input.isEmpty() ? List.of() : List.copyOf(input.get(0).keySet());
        Variable packed = new Variable(Integer.MAX_VALUE, "", Type.ANY);
        List<Clause> clauses = new ArrayList<>();
        clauses.add(new Clause.Unwind(
                new Literal(
                        input.stream().map(row -> new ArrayList<>(row.values())).toList()),
                packed));
        for (int i = 0; i < known.size(); i++) {
            clauses.add(new Clause.Let(
                    known.get(i), new Operate(Operation.INDEX, new Read(packed), new Literal((long) i))));
        }
        clauses.add(clause);
        List<Variable> columns = variablesAfter(clause, known);
        Query query = new Query(
                clauses,
                columns.stream().map(column -> new Query.Column("", column)).toList(),
                0,
                Map.of(),
                Map.of());
        List<Map<Variable, Object>> output = new ArrayList<>();
        for (List<Object> values : NaiveEvaluator.answer(query, graph, Map.of(), 0, Effort.unlimited())) {
            Map<Variable, Object> row = new LinkedHashMap<>();
            for (int i = 0; i < columns.size(); i++) {
                row.put(columns.get(i), values.get(i));
            }
            output.add(row);
        }
        return output;
    }

    private static List<Variable> variablesAfter(Clause clause, List<Variable> known) {
        List<Variable> variables = new ArrayList<>(known);
        if (clause instanceof Clause.Aggregate aggregate) {
            variables.retainAll(aggregate.keys());
            aggregate.aggregations().forEach(aggregation -> variables.add(aggregation.result()));
        } else if (clause instanceof Clause.Unwind unwind) {
            variables.add(unwind.item());
        } else if (clause instanceof Clause.Let let) {
            variables.add(let.variable());
        } else if (clause instanceof Clause.Match match) {
            for (Pattern pattern : match.patterns()) {
                pattern.nodes().forEach(node -> variables.add(node.variable()));
                pattern.hops().forEach(hop -> variables.add(hop.variable()));
            }
        }
        return variables;
    }
}
