package org.flinkcypher.jobs.source;

import java.io.Serializable;

/** What becomes of a record that cannot be read. Reading goes on if this returns. */
@FunctionalInterface
public interface BadRecords extends Serializable {
    BadRecords FAIL = (place, fault) -> {
        throw fault.at(place);
    };

    /** @param place such as a file and line */
    void accept(String place, BadDataException fault);
}
