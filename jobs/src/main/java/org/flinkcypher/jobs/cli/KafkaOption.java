package org.flinkcypher.jobs.cli;

import java.util.HashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** How the topics that a job writes are reached. */
final class KafkaOption {
    @Option(
            names = "--kafka",
            paramLabel = "NAME=VALUE",
            description = "A client property for the topics that are written. $${NAME} reads the environment.")
    Map<String, String> properties = new HashMap<>();
}
