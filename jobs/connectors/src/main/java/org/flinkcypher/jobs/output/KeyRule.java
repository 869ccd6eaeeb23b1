package org.flinkcypher.jobs.output;

import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.flinkcypher.api.ChangesByKey;
import org.flinkcypher.jobs.source.cell.BadDataException;

/** How an output treats the rows that agree in some columns. It keeps state for each key, which is the text of a JSON object. */
public interface KeyRule extends Serializable {
    RowText key();

    int outputWidth();

    /** The name of a state that every key with rows has. */
    String stateName();

    /** The rule over this state, whose current key the caller sets. */
    Opened open(KeyedStateStore state) throws IOException;

    interface Opened extends ChangesByKey.Rule {
        /** Deletes the current key's state. */
        void forget();
    }

    /** For a row that leaves although it never came, or state that was kept by other columns. */
    static BadDataException changedOnResume() {
        return new BadDataException("--key and --alert cannot be added or changed when a job resumes."
                + " Start afresh, or give the query a new name and a new output, which gets its whole answer");
    }
}
