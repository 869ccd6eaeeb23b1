package org.flinkcypher.jobs.cli;

import org.flinkcypher.api.JobOptions;
import picocli.CommandLine.Option;

/** The time of the one snapshot that a verb reads. */
final class AsOfOption {
    @Option(
            names = "--as-of",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description =
                    "Epoch milliseconds or ISO 8601, in UTC unless zoned. Default: after the last change that is not in the future.")
    long time = JobOptions.LATEST;
}
