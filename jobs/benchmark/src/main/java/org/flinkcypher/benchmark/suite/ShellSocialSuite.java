package org.flinkcypher.benchmark.suite;

import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.flinkcypher.benchmark.data.Answer;
import org.flinkcypher.benchmark.data.Cached;
import org.flinkcypher.benchmark.data.Resources;
import org.flinkcypher.benchmark.data.Social;
import org.flinkcypher.benchmark.process.Session;
import org.flinkcypher.benchmark.report.Unit;

/** IC1 to IC14, warm, each for a few people. The right answers are Neo4j's. */
record ShellSocialSuite() implements Suite {
    private static final int DRAWS = 4;

    @Override
    public String target() {
        return "`shell`, warm, IC1–14 on a graph of SF1's size. Target: 4× Neo4j, geometric mean, and no worse"
                + " than release 0.1.0.";
    }

    @Override
    public Bench.Action prepare(Bench bench) throws Exception {
        Social social = bench.social();
        Session neo4j = Sessions.neo4j(bench.launcher(), social);
        Map<String, List<Sessions.Question>> questions = new LinkedHashMap<>();
        try (neo4j) {
            for (String query : bench.selected(Social.QUERIES)) {
                questions.put(query, questions(social, query, neo4j));
            }
        }
        return () -> {
            bench.forEachProduct(
                    "start",
                    (engine, launcher) ->
                            run(bench, questions, engine, Sessions.shell(launcher, social.graph()), Social::cypher));
            run(bench, questions, "neo4j", neo4j, ShellSocialSuite::forNeo4j);
        };
    }

    private static List<Sessions.Question> questions(Social social, String query, Session neo4j) throws Exception {
        String text = forNeo4j(query);
        List<Sessions.Question> questions = new ArrayList<>();
        for (int draw = 0; draw < DRAWS; draw++) {
            Map<String, Object> parameters =
                    Maps.filterKeys(social.parameters(draw), name -> text.contains("$" + name));
            Path answer = Cached.make(
                    social.folder().resolve("answers/" + query + "-draw" + draw + ".jsonl"),
                    path -> neo4j.ask(text, parameters).answer().write(path));
            questions.add(new Sessions.Question(parameters, Answer.read(answer)));
        }
        return questions;
    }

    private static String forNeo4j(String query) {
        return Resources.find("social/" + query + ".neo4j.cypher").orElse(Social.cypher(query));
    }

    private static void run(
            Bench bench,
            Map<String, List<Sessions.Question>> questions,
            String engine,
            Session session,
            UnaryOperator<String> text)
            throws Exception {
        try (session) {
            for (Map.Entry<String, List<Sessions.Question>> query : questions.entrySet()) {
                bench.measure(
                        query.getKey(),
                        engine,
                        Unit.MILLISECONDS,
                        () -> Sessions.warmMilliseconds(bench, session, text.apply(query.getKey()), query.getValue()));
            }
        }
    }
}
