package org.flinkcypher.benchmark.peer;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.streaming.api.functions.source.legacy.RichParallelSourceFunction;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.types.RowKind;

/** Reads a table and then, once its answer stands, its changes. A subtask takes the rows of its own first columns. */
final class SqlRows extends RichParallelSourceFunction<RowData> {
    private static final long serialVersionUID = 1L;

    private final String rows;
    private final String changes;
    private final boolean[] text;
    private volatile boolean cancelled;

    SqlRows(String rows, String changes, boolean[] text) {
        this.rows = rows;
        this.changes = changes;
        this.text = text;
    }

    @Override
    public void run(SourceContext<RowData> out) throws IOException, InterruptedException {
        read(rows, false, out);
        if (!changes.isEmpty()) {
            SqlResult.awaitInitialAnswer();
            read(changes, true, out);
        }
    }

    private void read(String file, boolean changed, SourceContext<RowData> out) throws IOException {
        int subtask = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
        int parallelism = getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks();
        try (BufferedReader in = Files.newBufferedReader(Path.of(file))) {
            in.readLine();
            for (String line = in.readLine(); line != null && !cancelled; line = in.readLine()) {
                int op = changed ? line.indexOf(',') + 1 : 0;
                int start = changed ? line.indexOf(',', op) + 1 : 0;
                if (Long.parseLong(line, start, line.indexOf(',', start), 10) % parallelism == subtask) {
                    RowData row = parse(line, start);
                    row.setRowKind(changed && line.startsWith("delete", op) ? RowKind.DELETE : RowKind.INSERT);
                    synchronized (out.getCheckpointLock()) {
                        out.collect(row);
                    }
                }
            }
        }
    }

    private RowData parse(String line, int firstCell) {
        GenericRowData row = new GenericRowData(text.length);
        int start = firstCell;
        for (int c = 0; c < text.length; c++) {
            int end = c == text.length - 1 ? line.length() : line.indexOf(',', start);
            row.setField(
                    c,
                    text[c]
                            ? StringData.fromString(line.substring(start, end))
                            : (Object) Long.parseLong(line, start, end, 10));
            start = end + 1;
        }
        return row;
    }

    @Override
    public void cancel() {
        cancelled = true;
    }
}
