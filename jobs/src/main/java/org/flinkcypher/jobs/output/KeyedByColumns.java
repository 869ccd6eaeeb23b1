package org.flinkcypher.jobs.output;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableList;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.runtime.state.VoidNamespace;
import org.flinkcypher.api.PerKeyOperator;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.api.ResultSchema;
import org.flinkcypher.jobs.source.cell.BadDataException;

/** An operator whose keys are some columns of the result, as the text of a JSON object. */
public abstract class KeyedByColumns extends PerKeyOperator {
    private static final long serialVersionUID = 1L;

    private final RowText key;

    protected KeyedByColumns(ResultSchema schema, RowText key, int outputWidth) {
        super(schema, outputWidth);
        this.key = key;
    }

    /** For a row that leaves although it never came, or state that was kept by other columns. */
    protected static BadDataException changedOnResume() {
        return new BadDataException("--key and --alert cannot be added or changed when a job resumes."
                + " Start afresh, or give the query a new name and a new output, which gets its whole answer");
    }

    protected final QueryOutput after(QueryOutput input, String name) {
        return after(input, key::texts, name);
    }

    /** Any restored key of a state tells by which columns it was kept. */
    protected final void requireSameColumns(String state) throws IOException {
        try (Stream<String> keys = this.<String>getKeyedStateBackend().getKeys(state, VoidNamespace.INSTANCE)) {
            Optional<String> restored = keys.findAny();
            if (restored.isPresent()
                    && !ImmutableList.copyOf(
                                    new ObjectMapper().readTree(restored.get()).fieldNames())
                            .equals(key.names())) {
                throw changedOnResume();
            }
        }
    }
}
