package org.flinkcypher.flink;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.types.StringValue;
import org.flinkcypher.error.QueryError;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.Commit;
import org.flinkcypher.graph.change.Coverage;
import org.flinkcypher.graph.change.Hole;
import org.flinkcypher.graph.change.Omission;
import org.flinkcypher.graph.change.Overdue;
import org.flinkcypher.graph.change.Progress;
import org.flinkcypher.graph.change.Rejected;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.TableLoaded;
import org.flinkcypher.graph.change.Truncate;
import org.flinkcypher.graph.change.Version;
import org.flinkcypher.graph.live.QueryRequest;
import org.flinkcypher.state.column.BatchCodec;
import org.flinkcypher.store.MetadataCodec;
import org.flinkcypher.value.ValueCodec;

/** How the messages of sources and results cross the network. */
public final class MessageTypes {
    public static final TypeInformation<SourceMessage> SOURCE =
            new WireType<>(SourceMessage.class, MessageTypes::writeSource, MessageTypes::readSource);
    public static final TypeInformation<ChangeBatch> CHANGES =
            new WireType<>(ChangeBatch.class, MessageTypes::writeSource, in -> (ChangeBatch) readSource(in));
    public static final TypeInformation<ResultMessage> RESULT =
            new WireType<>(ResultMessage.class, MessageTypes::writeResult, MessageTypes::readResult);

    public static final TypeInformation<QueryRequest> REQUEST = new WireType<>(
            QueryRequest.class,
            (request, out) -> ValueCodec.INSTANCE.write(request.toValue(), out),
            in -> QueryRequest.of(ValueCodec.INSTANCE.read(in)));

    static final TypeInformation<Overdue> OVERDUE =
            new WireType<>(Overdue.class, MessageTypes::writeOverdue, MessageTypes::readOverdue);

    private static final BatchCodec BATCHES = new BatchCodec(ValueCodec.INSTANCE);
    private static final int CHANGE_BATCH = 0;
    private static final int TRUNCATE = 1;
    private static final int TABLE_LOADED = 2;
    private static final int PROGRESS = 3;
    private static final int REJECTED = 4;
    private static final int COMMIT = 5;
    private static final int HOLE = 6;
    private static final int OMISSION = 7;
    private static final int COVERAGE = 8;

    private MessageTypes() {}

    static void writeSource(SourceMessage message, DataOutput out) throws IOException {
        if (message instanceof ChangeBatch changes) {
            out.writeByte(CHANGE_BATCH);
            out.writeInt(changes.table());
            BATCHES.write(changes.rows(), out);
            BATCHES.write(changes.claims(), out);
        } else if (message instanceof Truncate truncate) {
            out.writeByte(TRUNCATE);
            out.writeInt(truncate.table());
            truncate.version().write(out);
        } else if (message instanceof Commit commit) {
            out.writeByte(COMMIT);
            commit.write(out);
        } else if (message instanceof Hole hole) {
            out.writeByte(HOLE);
            out.writeLong(hole.until());
        } else if (message instanceof Omission omission) {
            out.writeByte(OMISSION);
            MetadataCodec.writeText(omission.warning(), out);
        } else if (message instanceof Coverage coverage) {
            out.writeByte(COVERAGE);
            MetadataCodec.writeText(coverage.partition(), out);
            out.writeLong(coverage.firstNeeded());
            out.writeLong(coverage.firstUnseen());
        } else if (message instanceof TableLoaded loaded) {
            out.writeByte(TABLE_LOADED);
            out.writeInt(loaded.table());
        } else if (message instanceof Rejected rejected) {
            out.writeByte(REJECTED);
            StringValue.writeString(rejected.report(), out);
        } else {
            Progress progress = (Progress) message;
            out.writeByte(PROGRESS);
            out.writeInt(progress.partition());
            out.writeInt(progress.partitions());
            out.writeByte(progress.state().ordinal());
            out.writeLong(progress.eventTime());
            out.writeLong(progress.wallTime());
        }
    }

    static SourceMessage readSource(DataInput in) throws IOException {
        return switch (in.readByte()) {
            case CHANGE_BATCH -> new ChangeBatch(in.readInt(), BATCHES.read(in), BATCHES.read(in));
            case TRUNCATE -> new Truncate(in.readInt(), Version.read(in));
            case COMMIT -> Commit.read(in);
            case HOLE -> new Hole(in.readLong());
            case OMISSION -> new Omission(MetadataCodec.readText(in));
            case COVERAGE -> new Coverage(MetadataCodec.readText(in), in.readLong(), in.readLong());
            case REJECTED -> new Rejected(StringValue.readString(in));
            case TABLE_LOADED -> new TableLoaded(in.readInt());
            default ->
                new Progress(
                        in.readInt(),
                        in.readInt(),
                        Progress.State.values()[in.readByte()],
                        in.readLong(),
                        in.readLong());
        };
    }

    static void writeResult(ResultMessage message, DataOutput out) throws IOException {
        out.writeLong(message.time());
        if (message instanceof ResultMessage.Rows rows) {
            out.writeByte(1);
            BATCHES.write(rows.rows(), out);
        } else if (message instanceof ResultMessage.Failing failing) {
            QueryError error = failing.error();
            out.writeByte(error == null ? 2 : 3);
            if (error != null) {
                ValueCodec.INSTANCE.write(error.toValue(), out);
            }
        } else {
            out.writeByte(0);
        }
    }

    static ResultMessage readResult(DataInput in) throws IOException {
        long time = in.readLong();
        return switch (in.readByte()) {
            case 0 -> new ResultMessage.Complete(time);
            case 1 -> new ResultMessage.Rows(time, BATCHES.read(in));
            case 2 -> new ResultMessage.Failing(time, null);
            default -> new ResultMessage.Failing(time, QueryError.of(ValueCodec.INSTANCE.read(in)));
        };
    }

    private static void writeOverdue(Overdue change, DataOutput out) throws IOException {
        MetadataCodec.writeText(change.reason(), out);
        MetadataCodec.writeList(change.record(), MetadataCodec::writeText, out);
        ValueCodec.INSTANCE.write(change.properties(), out);
    }

    @SuppressWarnings("unchecked")
    private static Overdue readOverdue(DataInput in) throws IOException {
        return new Overdue(
                MetadataCodec.readText(in), MetadataCodec.readList(MetadataCodec::readText, in), (Map<String, Object>)
                        ValueCodec.INSTANCE.read(in));
    }
}
