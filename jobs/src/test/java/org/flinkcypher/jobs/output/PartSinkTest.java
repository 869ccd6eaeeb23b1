package org.flinkcypher.jobs.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.util.List;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.core.fs.Path;
import org.flinkcypher.api.ResultSchema;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.ir.Type;
import org.flinkcypher.state.column.BatchBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartSinkTest {
    @TempDir
    File folder;

    /** A resume refuses files numbered above its checkpoint, so those after checkpoint 9 must be above 9. */
    @Test
    void filesAreNumberedByCheckpointsWhoseIdsSkip() throws IOException {
        ResultSchema schema = new ResultSchema("q", List.of("n"), List.of(Type.INTEGER), false, false, List.of());
        PartSink sink = new PartSink(
                Path.fromLocalFile(folder),
                "0123abcd",
                new JsonLinesFormat(),
                new ResultLayout(schema, true, false, false));
        PartSink.Writer restoredFromThree = new PartSink.Writer(sink, 0, 4);

        for (long checkpoint : List.of(9L, 10L, 15L)) {
            BatchBuilder rows = new BatchBuilder(1);
            rows.addValues(List.of(checkpoint), 1);
            restoredFromThree.write(new ResultMessage.Rows(checkpoint, rows.build()), new NoTimes());
            restoredFromThree.prepareCommit();
            restoredFromThree.snapshotState(checkpoint);
        }

        assertThat(folder.list())
                .extracting(name -> PartName.parse(name).orElseThrow().sequence())
                .containsExactlyInAnyOrder(4L, 10L, 11L);
    }

    private record NoTimes() implements SinkWriter.Context {
        @Override
        public long currentWatermark() {
            return Long.MIN_VALUE;
        }

        @Override
        public Long timestamp() {
            return Long.MIN_VALUE;
        }
    }
}
