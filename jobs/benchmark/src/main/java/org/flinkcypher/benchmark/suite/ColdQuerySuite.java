package org.flinkcypher.benchmark.suite;

import com.google.common.collect.ImmutableList;
import java.nio.file.Path;
import java.util.List;
import org.flinkcypher.benchmark.data.Answer;
import org.flinkcypher.benchmark.data.Follows;
import org.flinkcypher.benchmark.peer.FlinkSqlPeer;
import org.flinkcypher.benchmark.process.Child;
import org.flinkcypher.benchmark.process.Launcher;
import org.flinkcypher.benchmark.process.RunFailure;
import org.flinkcypher.benchmark.report.Unit;

/** From the start of a process to the last row of its answer, reading CSV. */
record ColdQuerySuite() implements Suite {
    @Override
    public String target() {
        return "`query`, from a cold process to the answer. Target: 2.5× Flink SQL in batch mode, geometric mean.";
    }

    @Override
    public Bench.Action prepare(Bench bench) throws Exception {
        Follows follows = bench.follows();
        List<String> queries = bench.selected(Follows.QUERIES_AND_RINGS);
        follows.computeAnswers(queries);
        Launcher launcher = bench.launcher();
        List<Object> ours =
                List.of("query", "--graph", follows.graph(), "--format", "jsonl", "--parallelism", launcher.cores());
        String parallelism = "parallelism.default=" + launcher.cores();
        return () -> {
            for (String query : queries) {
                Path answer = follows.initialAnswer(query);
                List<Object> arguments = ImmutableList.builder()
                        .addAll(ours)
                        .add(Follows.cypher(query))
                        .build();
                bench.measureProducts(query, Unit.SECONDS, its -> time(its.ours(arguments), answer));
                Object[] sql = {follows.folder(), Follows.sql(query), FlinkSqlPeer.BATCH, parallelism};
                bench.measure(
                        query, "flink-sql", Unit.SECONDS, () -> time(launcher.java(FlinkSqlPeer.class, sql), answer));
            }
        };
    }

    private static double time(Child child, Path answer) throws Exception {
        List<Child.Line> lines = child.output().toList();
        RunFailure.check(
                Answer.of(lines.stream().map(Child.Line::text).toList()), Answer.read(answer), "in one snapshot");
        return lines.isEmpty() ? child.seconds() : lines.get(lines.size() - 1).seconds();
    }
}
