package org.flinkcypher.jobs.cli;

import picocli.CommandLine.Option;

/** The graph that a verb reads. */
final class GraphOption {
    static final String DESCRIPTION =
            "A graph definition (.yaml), an element log (.jsonl, .json), an edge list or export (.csv), a snapshot folder, or a folder of neo4j-admin CSV files.";

    @Option(names = "--graph", required = true, paramLabel = "G", description = DESCRIPTION + " Required.")
    String path = "";
}
