package org.flinkcypher.jobs.cli;

import java.util.Locale;
import org.flinkcypher.jobs.output.CsvFormat;
import org.flinkcypher.jobs.output.JsonLinesFormat;
import org.flinkcypher.jobs.output.ResultFormat;
import org.flinkcypher.jobs.output.TableFormat;

/** The values of {@code --format}. */
enum Format {
    TABLE,
    CSV,
    JSONL;

    ResultFormat create() {
        return switch (this) {
            case TABLE -> new TableFormat();
            case CSV -> new CsvFormat();
            case JSONL -> new JsonLinesFormat();
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
