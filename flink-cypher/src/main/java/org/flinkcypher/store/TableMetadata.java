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
record TableMetadata(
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

    static TableMetadata of(
            TableSpec table, List<String> inputs, StoredLayout layout, Truncations truncations, long forgottenThrough) {
        return new TableMetadata(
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

    static TableMetadata fresh(TableSpec table) {
        StoredLayout layout = new StoredLayout(table, table.values(), table.needsDetails());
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
    TableMetadata and(TableMetadata other) {
        List<Version> all = Stream.concat(truncations.stream(), other.truncations.stream())
                .distinct()
                .toList();
        return new TableMetadata(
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
        MetadataCodec.writeList(inputs, MetadataCodec::writeText, out);
        MetadataCodec.writeList(slots, TableMetadata::writeField, out);
        MetadataCodec.writeList(kept, TableMetadata::writeField, out);
        truncated.write(out);
        MetadataCodec.writeList(truncations, Version::write, out);
        out.writeBoolean(detailed);
        MetadataCodec.writeList(uncommitted, Version::write, out);
        out.writeLong(forgottenThrough);
    }

    static TableMetadata read(DataInput in, int format) throws IOException {
        MetadataCodec.Reader<Version> version =
                format == 1 ? old -> new Version(old.readLong(), old.readLong(), old.readLong()) : Version::read;
        return new TableMetadata(
                in.readUTF(),
                in.readBoolean(),
                new TableSettings(in.readBoolean(), in.readLong()),
                in.readUTF(),
                MetadataCodec.readList(MetadataCodec::readText, in),
                MetadataCodec.readList(TableMetadata::readField, in),
                MetadataCodec.readList(TableMetadata::readField, in),
                version.read(in),
                MetadataCodec.readList(version, in),
                format > 1 && in.readBoolean(),
                format > 1 ? MetadataCodec.readList(version, in) : List.of(),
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
