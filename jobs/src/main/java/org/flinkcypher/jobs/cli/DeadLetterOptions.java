package org.flinkcypher.jobs.cli;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.flinkcypher.api.Graph;
import org.flinkcypher.graph.change.Overdue;
import org.flinkcypher.jobs.kafka.OutputTopic;
import org.flinkcypher.jobs.output.OverdueReport;
import org.flinkcypher.jobs.source.DeadLetters;
import org.flinkcypher.jobs.source.GraphInput;
import org.flinkcypher.jobs.source.LocalDeadLetters;
import org.flinkcypher.jobs.terminal.Console;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the records go that a job sets aside. */
final class DeadLetterOptions {
    @Option(
            names = "--dead-letters",
            paramLabel = "DIR",
            description = "Report bad records, and changes that come after their window, in this folder or to "
                    + "kafka://SERVERS/TOPIC, and go on without them.")
    @Nullable
    String deadLetters;

    /**
     * The graph, whose bad records either fail the job or become dead letters.
     *
     * @param kafka the client properties of the topics that the job writes
     */
    Graph graph(GraphInput input, Map<String, String> kafka) {
        if (deadLetters == null) {
            return input.graph()
                    .settingAside(
                            changes -> besideCheckpoints(changes).ifPresent(letters -> writeOverdue(changes, letters)));
        }
        DeadLetters letters = OutputTopic.isAddress(deadLetters)
                ? new DeadLetters(OutputTopic.at(deadLetters, kafka)::writeTexts)
                : DeadLetters.inFolder(Folders.created(deadLetters, "dead letters"));
        return letters.graph(input).settingAside(changes -> writeOverdue(changes, letters));
    }

    /** The same for a graph that is read in this process. */
    Graph localGraph(GraphInput input, Map<String, String> kafka, Console console) {
        if (deadLetters == null) {
            return input.graph();
        }
        Consumer<List<String>> destination;
        if (OutputTopic.isAddress(deadLetters)) {
            destination = OutputTopic.at(deadLetters, kafka).textWriter();
        } else {
            Path folder = Folders.created(deadLetters, "dead letters");
            destination = reports -> LocalDeadLetters.writeTo(folder, reports);
        }
        return new LocalDeadLetters(destination.andThen(
                        reports -> console.warn("Records set aside as dead letters: " + reports.size())))
                .graph(input);
    }

    private static void writeOverdue(DataStream<Overdue> changes, DeadLetters letters) {
        letters.write(changes, OverdueReport::of, "late changes");
    }

    /** A job with a live source has a folder for checkpoints, unless it was told to take none. */
    private static Optional<DeadLetters> besideCheckpoints(DataStream<Overdue> changes) {
        return changes.getExecutionEnvironment()
                .getConfiguration()
                .getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY)
                .map(checkpoints -> DeadLetters.inFolder(new Path(checkpoints, DeadLetters.USUAL_FOLDER)));
    }
}
