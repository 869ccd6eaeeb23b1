package org.flinkcypher.flink;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.flinkcypher.dataflow.Packet;
import org.flinkcypher.graph.change.Commit;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.store.Memos;
import org.flinkcypher.store.SeenTimes;
import org.flinkcypher.store.StoreMessage;
import org.flinkcypher.store.StoreMessage.Close;
import org.flinkcypher.store.StoreMessage.Data;
import org.flinkcypher.store.StoreMessage.Mark;
import org.flinkcypher.store.StoreMessage.Reader;

/** How the messages between our own operators cross the network. */
final class InternalTypes {
    static final TypeInformation<Packet> PACKET = new WireType<>(Packet.class, Packet::write, Packet::read);
    static final TypeInformation<Mark> MARK =
            new WireType<>(Mark.class, InternalTypes::writeMark, InternalTypes::readMark);
    static final TypeInformation<StoreDelivery> DELIVERY =
            new WireType<>(StoreDelivery.class, InternalTypes::writeDelivery, InternalTypes::readDelivery);

    private static final int DATA_KIND = 0;
    private static final int MARK_KIND = 1;
    private static final int CLOSE_KIND = 2;

    private InternalTypes() {}

    private static void writeDelivery(StoreDelivery delivery, DataOutput out) throws IOException {
        out.writeInt(delivery.subtask());
        if (delivery.message() instanceof Data data) {
            out.writeByte(DATA_KIND);
            MessageTypes.writeSource(data.changes(), out);
        } else if (delivery.message() instanceof Mark mark) {
            out.writeByte(MARK_KIND);
            writeMark(mark, out);
        } else {
            out.writeByte(CLOSE_KIND);
            writeClose((Close) delivery.message(), out);
        }
    }

    private static StoreDelivery readDelivery(DataInput in) throws IOException {
        int subtask = in.readInt();
        StoreMessage message = switch (in.readByte()) {
            case DATA_KIND -> new Data(MessageTypes.readSource(in));
            case MARK_KIND -> readMark(in);
            default -> readClose(in);
        };
        return new StoreDelivery(subtask, message);
    }

    private static void writeMark(Mark mark, DataOutput out) throws IOException {
        writeReader(mark.reader(), out);
        out.writeLong(mark.sequence());
        SourceMessage news = mark.news();
        out.writeBoolean(news != null);
        if (news != null) {
            MessageTypes.writeSource(news, out);
        }
        out.writeBoolean(mark.ended());
        out.writeBoolean(mark.seen().any());
        out.writeLong(mark.seen().last());
        out.writeLong(mark.seen().newest());
        out.writeLong(mark.seen().horizon());
    }

    private static Mark readMark(DataInput in) throws IOException {
        return new Mark(
                readReader(in),
                in.readLong(),
                in.readBoolean() ? MessageTypes.readSource(in) : null,
                in.readBoolean(),
                new SeenTimes(in.readBoolean(), in.readLong(), in.readLong(), in.readLong()));
    }

    private static void writeClose(Close close, DataOutput out) throws IOException {
        out.writeLong(close.from());
        out.writeLong(close.through());
        Memos.writeList(close.commits(), Commit::write, out);
        out.writeInt(close.reliesOn().size());
        for (Map.Entry<Reader, Long> mark : close.reliesOn().entrySet()) {
            writeReader(mark.getKey(), out);
            out.writeLong(mark.getValue());
        }
    }

    private static Close readClose(DataInput in) throws IOException {
        long from = in.readLong();
        long through = in.readLong();
        List<Commit> commits = Memos.readList(Commit::read, in);
        Map<Reader, Long> marks = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            marks.put(readReader(in), in.readLong());
        }
        return new Close(from, through, marks, commits);
    }

    private static void writeReader(Reader reader, DataOutput out) throws IOException {
        out.writeInt(reader.source());
        out.writeInt(reader.index());
        out.writeInt(reader.count());
    }

    private static Reader readReader(DataInput in) throws IOException {
        return new Reader(in.readInt(), in.readInt(), in.readInt());
    }
}
