package org.flinkcypher.jobs.columnar;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;
import org.flinkcypher.jobs.output.ResultFormat;
import org.flinkcypher.jobs.output.ResultLayout;
import org.flinkcypher.jobs.output.ResultWriter;

/** The result formats whose columns have types. */
public enum ColumnarFormat implements ResultFormat {
    ARROW,
    PARQUET;

    @Override
    public String extension() {
        return name().toLowerCase(Locale.ROOT);
    }

    @Override
    public boolean isText() {
        return false;
    }

    @Override
    public boolean needsAllRows(ResultLayout layout) {
        return layout.schema().hasBinding() || !layout.schema().types().stream().allMatch(Shape::isFixed);
    }

    @Override
    public ResultWriter open(OutputStream out, ResultLayout layout) throws IOException {
        return new SpoolingWriter(
                layout,
                shapes -> this == ARROW ? new ArrowTableWriter(out, shapes) : new ParquetTableWriter(out, shapes));
    }
}
