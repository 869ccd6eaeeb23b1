package org.flinkcypher.benchmark.suite;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.flinkcypher.benchmark.data.Answer;
import org.flinkcypher.benchmark.data.Social;
import org.flinkcypher.benchmark.process.Session;
import org.flinkcypher.benchmark.report.Sample;
import org.flinkcypher.benchmark.report.Unit;

/**
 * IC10 for many people at once, against asking Neo4j for each of them after every snapshot. Neo4j's rate comes from a
 * sample of the people, and leaves out the time that it would need to apply the changes.
 */
record SubscriptionSuite() implements Suite {
    private static final int PEOPLE = 1000;
    private static final int SAMPLED_PEOPLE = 40;
    private static final int CHANGES_A_SNAPSHOT = 1000;

    @Override
    public String target() {
        return "IC10 kept current for 1,000 people on a graph of SF1's size. Target: 100× the rate of asking Neo4j again"
                + " after each 1,000 changes.";
    }

    @Override
    public Bench.Action prepare(Bench bench) throws Exception {
        Social social = bench.social();
        int people = bench.scaled(PEOPLE);
        Path initial = social.ic10Answer(people, false);
        Path last = social.ic10Answer(people, true);
        String query = Social.cypher("ic10");
        Watches watches = Watches.onHeap(bench.launcher())
                .withOptions(List.of("--bindings", social.ic10Bindings(people).toString()));
        Session neo4j = Sessions.neo4j(bench.launcher(), social);
        List<Sessions.Question> sample = new ArrayList<>();
        for (int draw = 0; draw < Math.min(people, SAMPLED_PEOPLE); draw++) {
            sample.add(question(social.ic10Parameters(draw), initial));
        }
        return () -> {
            bench.measure(
                    "ic10",
                    Sample.OURS,
                    Unit.CHANGES_A_SECOND,
                    () -> watches.time(social.replay(), List.of(query), initial, last)
                            .changesASecond());
            try (neo4j) {
                bench.measure("ic10", "neo4j", Unit.CHANGES_A_SECOND, () -> {
                    double seconds = Sessions.warmMilliseconds(bench, neo4j, query, sample) / 1000;
                    // Each core can answer for one person at a time.
                    return CHANGES_A_SNAPSHOT * bench.launcher().cores() / (seconds * people);
                });
            }
        };
    }

    private static Sessions.Question question(Map<String, Object> parameters, Path answers) throws IOException {
        Answer answer = new Answer();
        for (String line : Files.readAllLines(answers)) {
            ObjectNode row = (ObjectNode) Answer.JSON.readTree(line);
            if (Long.valueOf(row.path("personId").longValue()).equals(parameters.get("personId"))) {
                answer.add(row.remove(parameters.keySet()), 1);
            }
        }
        return new Sessions.Question(parameters, answer);
    }
}
