package org.flinkcypher.store;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.flinkcypher.error.RestoreException;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.graph.change.TableSettings;
import org.flinkcypher.graph.change.Version;

/**
 * What a checkpoint says of one table, besides its rows.
 *
 * @param inputs the names of all that the table has read from
 * @param detailed whether stored rows have {@link org.flinkcypher.graph.change.Details}
 * @param slots the values that stored rows have room for
 * @param kept those of them that have been kept up to date
 * @param truncations those that have yet to take effect
 * @param uncommitted the truncations that wait for their commit
 * @param forgottenThrough as {@link Tombstones#forgottenThrough}
 */
record TableMemo(
        String name,
        boolean relationships,
        TableSettings settings,
        String idScheme,
        List<String> inputs,
        List<Field> slots,
        List<Field> kept,
        Version truncated,
        List<Version> truncations,
        boolean detailed,
        List<Version> uncommitted,
        long forgottenThrough) {

    static TableMemo of(
            TableSpec table, List<String> inputs, Layout layout, Truncations truncations, long forgottenThrough) {
        return new TableMemo(
                table.name(),
                table.relationships(),
                table.settings(),
                table.idScheme(),
                inputs,
                layout.slots(),
                table.values(),
                truncations.applied(),
                truncations.waiting(),
                layout.isDetailed(),
                truncations.uncommitted(),
                forgottenThrough);
    }

    static TableMemo fresh(TableSpec table) {
        Layout layout = new Layout(table, table.values(), table.needsDetails());
        return of(
                table,
                table.inputNames(),
                layout,
                new Truncations(Version.LEAST, List.of(), List.of()),
                Snapshots.INITIAL);
    }

    /** The table as the job that stored it saw it. */
    TableSpec spec() {
        return new TableSpec(
                name,
                TableSpec.Use.KEPT,
                relationships,
                true,
                settings,
                idScheme,
                kept,
                List.of(),
                Map.of(),
                List.of(),
                List.of());
    }

    /** Subtasks differ only in the deletes that they have forgotten, and in whether a late truncation has reached them in time for the last snapshot. */
    TableMemo and(TableMemo other) {
        List<Version> all = Stream.concat(truncations.stream(), other.truncations.stream())
                .distinct()
                .toList();
        return new TableMemo(
                name,
                relationships,
                settings,
                idScheme,
                inputs,
                slots,
                kept,
                truncated,
                all,
                detailed,
                uncommitted,
                Math.max(forgottenThrough, other.forgottenThrough));
    }

    /**
     * The rows of a source that is gone would stay for ever. Sources may only be added at the end, since a source's place
     * breaks ties between changes and is part of the id of a row without a key. A database's topics have no such place
     * where there is a key.
     */
    void requireSameSources(TableSpec table) {
        List<String> now = table.inputNames();
        List<String> unplaced = table.inputs().stream()
                .filter(input -> settings.keyed() && input.timing().order() == SourceTiming.Order.DATABASE)
                .map(TableSpec.Input::name)
                .toList();
        UnaryOperator<List<String>> placed =
                names -> names.stream().filter(each -> !unplaced.contains(each)).toList();
        if (Collections.indexOfSubList(placed.apply(now), placed.apply(inputs)) != 0) {
            throw new RestoreException("The savepoint holds the rows of " + name + " from " + inputs
                    + ", but its sources are now " + now + ". Put the earlier ones back, with any new one after them,"
                    + " or start the job afresh.");
        }
    }

    /** What the stored table lacks to serve as the given one. */
    List<String> shortfalls(TableSpec table) {
        List<String> missing = new ArrayList<>();
        for (Field field : table.values()) {
            if (!kept.contains(field)) {
                missing.add(describe(field) + " of " + name);
            }
        }
        if (table.settings().keyed() != settings.keyed()
                || table.relationships() != relationships
                || !table.idScheme().equals(idScheme)) {
            missing.add(name + " with its present key and endpoints");
        }
        if (table.settings().retain() > settings.retain()) {
            missing.add("rows of " + name + " older than " + settings.retain() + " ms");
        } else if (table.settings().expires() && !settings.expires()) {
            missing.add("the times at which rows of " + name + " expire");
        }
        return missing;
    }

    private static String describe(Field field) {
        return switch (field.kind()) {
            case PROPERTY -> "the property " + field.property();
            case PROPERTIES -> "all properties";
            default -> "the " + field.kind().name().toLowerCase(Locale.ROOT).replace('_', ' ');
        };
    }

    void write(DataOutput out) throws IOException {
        out.writeUTF(name);
        out.writeBoolean(relationships);
        out.writeBoolean(settings.keyed());
        out.writeLong(settings.retain());
        out.writeUTF(idScheme);
        Memos.writeList(inputs, Memos::writeText, out);
        Memos.writeList(slots, TableMemo::writeField, out);
        Memos.writeList(kept, TableMemo::writeField, out);
        truncated.write(out);
        Memos.writeList(truncations, Version::write, out);
        out.writeBoolean(detailed);
        Memos.writeList(uncommitted, Version::write, out);
        out.writeLong(forgottenThrough);
    }

    static TableMemo read(DataInput in, int format) throws IOException {
        Memos.Reader<Version> version =
                format == 1 ? old -> new Version(old.readLong(), old.readLong(), old.readLong()) : Version::read;
        return new TableMemo(
                in.readUTF(),
                in.readBoolean(),
                new TableSettings(in.readBoolean(), in.readLong()),
                in.readUTF(),
                Memos.readList(Memos::readText, in),
                Memos.readList(TableMemo::readField, in),
                Memos.readList(TableMemo::readField, in),
                version.read(in),
                Memos.readList(version, in),
                format > 1 && in.readBoolean(),
                format > 1 ? Memos.readList(version, in) : List.of(),
                format > 1 ? in.readLong() : Snapshots.INITIAL);
    }

    private static void writeField(Field field, DataOutput out) throws IOException {
        out.writeUTF(field.kind().name());
        out.writeUTF(field.property());
    }

    private static Field readField(DataInput in) throws IOException {
        return new Field(Field.Kind.valueOf(in.readUTF()), in.readUTF());
    }
}
