package org.flinkcypher.jobs.cli;

import com.google.common.collect.ImmutableListMultimap;
import org.flinkcypher.api.CypherJob;
import org.flinkcypher.api.JobOptions;
import org.flinkcypher.jobs.host.JobHost;
import org.flinkcypher.jobs.output.history.OutputRequest;
import org.flinkcypher.jobs.terminal.Console;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "query",
        description = "Answer queries once, over the graph as of one time.",
        footer = {
            "  flink-cypher query --graph graph.yaml 'MATCH (a:Account) RETURN a.name ORDER BY a.name'",
            "  flink-cypher query --graph graph.yaml --as-of 2026-03-02T09:30Z --param min=100 -f big.cypher",
            "  flink-cypher query --graph graph.yaml --bindings people.jsonl -f friends.cypher \\",
            "      --format parquet --out results"
        })
final class QueryVerb extends Verb {
    @Mixin
    QueryOptions queries = new QueryOptions();

    @Mixin
    AsOfOption asOf = new AsOfOption();

    @Mixin
    OutputOptions output = new OutputOptions();

    @Mixin
    DeadLetterOptions deadLetters = new DeadLetterOptions();

    @Mixin
    FlinkOptions flink = new FlinkOptions();

    @Override
    void run(Console console) throws Exception {
        try (JobHost host = flink.batchHost(console)) {
            CypherJob job = queries.plan(
                    console, JobOptions.batch(asOf.time), input -> deadLetters.graph(input, output.kafka.properties));
            if (job.results().size() > 1 && !host.isDetached()) {
                // A lone query may as well stop at its error, and a detached job has no other way to report one.
                job = job.isolatingFailures();
            }
            host.run(
                    queries.jobName("query"),
                    output.attach(job, OutputRequest.ONE_ANSWER, ImmutableListMultimap.of(), host, console));
        }
    }
}
