package org.flinkcypher.jobs.host;

import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectOutputStream;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * In application mode a new JobManager calls the main method again, and a refusal there would end a healthy job: the savepoint
 * that it began with may be long gone, or a topic's first records.
 *
 * <p>Flink does not say whether it is recovering a job. But if it is, it ignores the one that is submitted under the same name.
 * So we submit one that cannot be serialized, and that therefore never runs.
 */
final class RecoveredJob {
    private static final Logger LOG = LoggerFactory.getLogger(RecoveredJob.class);

    private RecoveredJob() {}

    /** It uses up the one submission that an application has. */
    static boolean goesOn(String name) {
        StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment();
        environment.fromSequence(0, 0).transform("Probe", Types.LONG, new Unserializable());
        try {
            environment.executeAsync(name);
            return true;
        } catch (Exception refused) {
            LOG.debug("There is no job to recover", refused);
            return false;
        }
    }

    private static final class Unserializable extends AbstractStreamOperator<Long>
            implements OneInputStreamOperator<Long, Long> {
        private static final long serialVersionUID = 1L;

        @Override
        public void processElement(StreamRecord<Long> never) {}

        private void writeObject(ObjectOutputStream unused) throws IOException {
            throw new NotSerializableException("This job is not meant to run");
        }
    }
}
