package org.flinkcypher.jobs.output.history;

import java.io.Serializable;
import java.util.List;

/**
 * One output of a job.
 *
 * @param name for messages, such as "topic alerts at localhost:9092"
 * @param uid of its operator
 * @param form the options that shape its rows
 * @param queries those that write to it
 * @param keyed whether it stages rows in keyed state
 */
public record OutputSpec(
        String name, String uid, String form, List<String> queries, boolean keyed, Output.Opener opener)
        implements Serializable {}
