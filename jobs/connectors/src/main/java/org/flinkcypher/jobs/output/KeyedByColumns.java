package org.flinkcypher.jobs.output;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableList;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.flinkcypher.api.ChangesByKey;
import org.flinkcypher.api.PerKeyOperator;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.api.ResultSchema;
import org.flinkcypher.cluster.KeyGroups;

/** Runs a {@link KeyRule} over one query's result. */
@SuppressWarnings("NullAway.Init")
public final class KeyedByColumns extends PerKeyOperator {
    private static final long serialVersionUID = 1L;

    private final KeyRule rule;
    private transient KeyRule.Opened opened;

    private KeyedByColumns(ResultSchema schema, KeyRule rule) {
        super(schema, rule.outputWidth());
        this.rule = rule;
    }

    /** @param label tells apart the operators of several outputs of one query */
    public static QueryOutput after(QueryOutput input, KeyRule rule, String name, String label) {
        return new KeyedByColumns(input.schema(), rule).after(input, rule.key()::texts, name, label);
    }

    @Override
    public void open() throws Exception {
        super.open();
        opened = rule.open(Objects.requireNonNull(getKeyedStateStore()));
        // Any restored key tells by which columns the state was kept.
        try (Stream<String> keys = KeyGroups.keysIn(this.<String>getKeyedStateBackend(), rule.stateName())) {
            Optional<String> restored = keys.findAny();
            if (restored.isPresent()
                    && !ImmutableList.copyOf(
                                    new ObjectMapper().readTree(restored.get()).fieldNames())
                            .equals(rule.key().names())) {
                throw KeyRule.changedOnResume();
            }
        }
    }

    @Override
    protected ChangesByKey.KeyChange change(String key) throws Exception {
        return opened.change(key);
    }
}
