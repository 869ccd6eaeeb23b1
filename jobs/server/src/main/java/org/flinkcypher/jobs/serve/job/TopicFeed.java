package org.flinkcypher.jobs.serve.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.flinkcypher.api.ResultSchema;
import org.flinkcypher.jobs.kafka.Upserts;
import org.flinkcypher.jobs.output.Alerts;
import org.flinkcypher.jobs.output.KeyRule;
import org.flinkcypher.jobs.output.OutputChoice;
import org.flinkcypher.jobs.output.history.StoredJson;
import org.flinkcypher.jobs.serve.catalog.Definition;
import org.jspecify.annotations.Nullable;

/** One output of a continuous query, with all that its writer must know. As JSON it names the messages for that output. */
public record TopicFeed(String query, List<String> columns, OutputChoice choice, long revision) {
    static TopicFeed parse(String json) throws IOException {
        return StoredJson.read(json.getBytes(UTF_8), TopicFeed.class, "The checkpoint");
    }

    String json() {
        try {
            return new String(StoredJson.write(this), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Null where each change is written as it is.
     *
     * @throws org.flinkcypher.jobs.output.UsageException if the output names a column that the query lacks
     */
    public @Nullable KeyRule rule() {
        if (!choice.key().isEmpty()) {
            return Upserts.by(schema(), choice.key(), "'key'");
        }
        return choice.alert().isEmpty() ? null : Alerts.by(schema(), choice.alert(), choice.clears(), "'alert'");
    }

    ResultSchema schema() {
        return ResultSchema.untyped(query, columns);
    }

    boolean isOf(Definition definition) {
        return definition.name().equals(query) && definition.topics().contains(new Definition.Topic(choice, revision));
    }
}
