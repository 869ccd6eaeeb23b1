package org.flinkcypher.jobs.cli;

import java.util.Locale;
import org.flinkcypher.jobs.columnar.ColumnarFormat;
import org.flinkcypher.jobs.output.CsvFormat;
import org.flinkcypher.jobs.output.JsonLinesFormat;
import org.flinkcypher.jobs.output.ResultFormat;
import org.flinkcypher.jobs.terminal.TableFormat;

/** The values of {@code --format}. */
enum Format {
    TABLE,
    CSV,
    JSONL,
    ARROW,
    PARQUET;

    ResultFormat create() {
        return switch (this) {
            case TABLE -> new TableFormat();
            case CSV -> new CsvFormat();
            case JSONL -> new JsonLinesFormat();
            case ARROW -> ColumnarFormat.ARROW;
            case PARQUET -> ColumnarFormat.PARQUET;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
