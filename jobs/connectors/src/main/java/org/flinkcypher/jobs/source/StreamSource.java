package org.flinkcypher.jobs.source;

import java.util.Set;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.jobs.definition.Source;
import org.flinkcypher.jobs.source.mapping.BadRecords;
import org.flinkcypher.jobs.source.mapping.FedTables;

/** A source whose records name their own fields and are not known before the job runs, such as a topic. */
public interface StreamSource extends Source {
    /** The source that hands this stream's records to {@code feed}. */
    GraphSource feeding(FedTables feed, BadRecords badRecords);

    /** The fields that its records give as decimals, as far as a look at the newest of them tells. */
    Set<String> decimalColumns();
}
