package org.flinkcypher.flink;

import java.nio.file.Path;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;

/** Where an operator may put files that do not outlive it. */
final class Scratch {
    private Scratch() {}

    static Path folderOf(AbstractStreamOperator<?> operator) {
        return operator.getContainingTask()
                .getEnvironment()
                .getIOManager()
                .getSpillingDirectories()[0]
                .toPath();
    }
}
