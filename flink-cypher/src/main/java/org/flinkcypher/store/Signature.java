package org.flinkcypher.store;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.flinkcypher.error.RestoreException;

/**
 * How the stored rows were made from their sources. Rows that were made in two ways would give wrong answers together.
 *
 * @param values by what they describe, in words for the user
 */
public record Signature(Map<String, String> values) implements Serializable {

    /** Refuses to go on from a job that gave other values. What only one of the two describes is not compared. */
    public void requireSame(byte[] restored) {
        List<String> changes = new ArrayList<>();
        boolean formatOne = MetadataCodec.versionOf(restored) == 1;
        MetadataCodec.decode(restored, Signature::read).values.forEach((what, before) -> {
            String now = values.getOrDefault(what, before);
            if (!now.equals(before) && !(formatOne && becameDecimal(before, now))) {
                changes.add(what + " (then " + before + ", now " + now + ")");
            }
        });
        if (!changes.isEmpty()) {
            throw new RestoreException("The graph has changed since the savepoint in " + String.join(", ", changes)
                    + ". Put it back as it was, or start the job afresh.");
        }
    }

    /** Format 1 knew a column of decimals as one of floats. {@link FormatOneMigration} converts its values. */
    private static boolean becameDecimal(String before, String now) {
        return before.replaceFirst("float|number", "decimal").equals(now)
                && (now.equals("decimal") || now.equals("list<decimal>"));
    }

    public byte[] encode() {
        return MetadataCodec.encode(this, Signature::write);
    }

    private void write(DataOutput out) throws IOException {
        out.writeInt(values.size());
        for (Map.Entry<String, String> entry : values.entrySet()) {
            MetadataCodec.writeText(entry.getKey(), out);
            MetadataCodec.writeText(entry.getValue(), out);
        }
    }

    private static Signature read(DataInput in) throws IOException {
        Map<String, String> values = new TreeMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            values.put(MetadataCodec.readText(in), MetadataCodec.readText(in));
        }
        return new Signature(values);
    }
}
