package org.flinkcypher.jobs.output;

import java.io.Serializable;
import java.util.List;

/**
 * One output of one query.
 *
 * @param place a folder or a topic
 * @param key the columns by which it holds upserts, if any
 * @param alert the columns whose values it reports when they enter the result, if any
 * @param clears whether it also reports when they leave
 */
public record OutputChoice(String place, List<String> key, List<String> alert, boolean clears) implements Serializable {
    public OutputChoice {
        if (!key.isEmpty() && !alert.isEmpty()) {
            throw new UsageException("An output has either 'key' or 'alert', since upserts are only the current rows.");
        } else if (clears && alert.isEmpty()) {
            throw new UsageException("'clears' needs 'alert', which names the columns of an alert.");
        }
    }
}
