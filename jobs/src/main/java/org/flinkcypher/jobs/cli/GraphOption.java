package org.flinkcypher.jobs.cli;

import picocli.CommandLine.Option;

/** The graph that a verb reads. */
final class GraphOption {
    @Option(
            names = "--graph",
            required = true,
            paramLabel = "G",
            description = "A graph definition (.yaml), an element log (.jsonl, .json), a snapshot folder, "
                    + "or a folder of neo4j-admin CSV files. Required.")
    String path = "";
}
