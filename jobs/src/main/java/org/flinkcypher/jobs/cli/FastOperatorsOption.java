package org.flinkcypher.jobs.cli;

import picocli.CommandLine.Option;

/** Whether the planner may choose its specialised operators. */
final class FastOperatorsOption {
    @Option(
            names = "--no-fast-operators",
            description = "Plan with the general operators only. The answers are the same.")
    boolean off;
}
