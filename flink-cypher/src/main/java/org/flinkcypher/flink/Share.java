package org.flinkcypher.flink;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.flinkcypher.graph.change.ResultBundle;
import org.flinkcypher.store.MetadataCodec;

/**
 * Some of one subtask's output, on its way to be merged with that of the others. Only the scheduler knows how many subtasks
 * an operator has, so a share says it.
 */
public record Share(int sender, int senders, int receiver, int receivers, ResultBundle bundle) {
    static final TypeInformation<Share> TYPE = new WireType<>(Share.class, Share::write, Share::read);
    static final TypeInformation<ResultBundle> BUNDLE =
            new WireType<>(ResultBundle.class, Share::writeBundle, Share::readBundle);

    Share to(int subtask, int subtasks, List<ResultBundle.Part> parts) {
        return new Share(sender, senders, subtask, subtasks, new ResultBundle(parts));
    }

    private void write(DataOutput out) throws IOException {
        out.writeInt(sender);
        out.writeInt(senders);
        out.writeInt(receiver);
        out.writeInt(receivers);
        writeBundle(bundle, out);
    }

    private static Share read(DataInput in) throws IOException {
        return new Share(in.readInt(), in.readInt(), in.readInt(), in.readInt(), readBundle(in));
    }

    private static void writeBundle(ResultBundle bundle, DataOutput out) throws IOException {
        MetadataCodec.writeList(
                bundle.parts(),
                (part, target) -> {
                    MetadataCodec.writeText(part.query(), target);
                    MessageTypes.writeResult(part.message(), target);
                },
                out);
    }

    private static ResultBundle readBundle(DataInput in) throws IOException {
        return new ResultBundle(MetadataCodec.readList(
                source -> new ResultBundle.Part(MetadataCodec.readText(source), MessageTypes.readResult(source)), in));
    }
}
