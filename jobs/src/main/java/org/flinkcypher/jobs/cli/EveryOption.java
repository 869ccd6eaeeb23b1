package org.flinkcypher.jobs.cli;

import java.time.Duration;
import picocli.CommandLine.Option;

/** How often a verb takes snapshots. */
final class EveryOption {
    @Option(
            names = "--every",
            paramLabel = "D",
            converter = Converters.Interval.class,
            description = "The time between snapshots, such as 100ms, 1s or 1d. Default: 1s.")
    Duration interval = Duration.ofSeconds(1);
}
