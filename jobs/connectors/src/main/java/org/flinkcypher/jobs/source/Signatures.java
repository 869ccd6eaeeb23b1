package org.flinkcypher.jobs.source;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.jobs.definition.ColumnType;
import org.flinkcypher.jobs.definition.CsvOptions;
import org.flinkcypher.jobs.definition.FileSet;
import org.flinkcypher.jobs.definition.GraphDefinition;
import org.flinkcypher.jobs.definition.Source;
import org.flinkcypher.jobs.definition.TableDefinition;
import org.flinkcypher.jobs.definition.TableDefinition.Choice;
import org.flinkcypher.jobs.source.file.DataFile;
import org.flinkcypher.jobs.source.file.TableFile;
import org.flinkcypher.jobs.source.mapping.ElementMapping;

/**
 * Says what the stored rows of a table depend on: files that a resumed job would not read again, and the columns and
 * types that made the rows. Savepoints hold these words, so a change to them is a change of format.
 */
final class Signatures implements Function<TableProjection, Map<String, String>> {
    private static final String NONE = "none";

    private final GraphDefinition definition;
    private final SourceFiles files;
    private final StartSnapshot start;
    private final List<BoundTable> tables;
    private final NodeKeys keys;
    private final Map<DataFile, Long> checksums = new HashMap<>();

    Signatures(
            GraphDefinition definition,
            SourceFiles files,
            StartSnapshot start,
            List<BoundTable> tables,
            NodeKeys keys) {
        this.definition = definition;
        this.files = files;
        this.start = start;
        this.tables = tables;
        this.keys = keys;
    }

    @Override
    public Map<String, String> apply(TableProjection projection) {
        String name = projection.table();
        Map<String, String> signature = new HashMap<>();
        signature.put(
                "the start of " + name,
                start.table(name)
                        .map(stored -> stored.rows() + " rows as of " + start.completeThrough(name))
                        .orElse(NONE));
        start.checksum(name).ifPresent(checksum -> signature.put("the rows in the start of " + name, checksum));
        boolean mayDelete = false;
        boolean ofLog = name.equals(ElementMapping.NODES) || name.equals(ElementMapping.RELATIONSHIPS);
        List<Source> sources = ofLog ? definition.elements() : List.of();
        for (BoundTable table : tables) {
            if (table.definition().name().equals(name)) {
                sources = table.definition().sources();
                mayDelete = table.definition().timing().op() != null;
                mapping(table, projection).forEach((what, value) -> signature.put(what + " of " + name, value));
            }
        }
        if (ofLog) {
            Map<String, ColumnType> types = new TreeMap<>(definition.elementTypes());
            signature.put(
                    "the files of the element log",
                    finiteFiles(sources) + (types.isEmpty() ? "" : ", with the types " + types));
        } else {
            signature.put("the files of " + name, finiteFiles(sources));
        }
        if (mayDelete || ofLog) {
            // Without a live source the store forgets what was deleted, and an older change would bring it back.
            signature.put("whether " + name + " has a live source", SourceFiles.isLive(sources) ? "yes" : "no");
        }
        return signature;
    }

    private Map<String, String> mapping(BoundTable table, TableProjection projection) {
        TableDefinition defined = table.definition();
        TableDefinition.Timing timing = defined.timing();
        TimeUnit unit = Objects.requireNonNullElse(timing.unit(), TimeUnit.MILLISECONDS);
        Map<String, String> mapping = new HashMap<>();
        mapping.put("the key", defined.key().toString());
        mapping.put("the label column", Objects.requireNonNullElse(defined.labelColumn(), NONE));
        mapping.put("the op column", Objects.requireNonNullElse(timing.op(), NONE));
        mapping.put(
                "the time column",
                timing.time() == null
                        ? NONE
                        : timing.time() + " in " + unit.name().toLowerCase(Locale.ROOT));
        for (int end = 0; end < defined.ends().size(); end++) {
            String which = end == 0 ? "'from'" : "'to'";
            mapping.put(
                    "the " + which + " columns",
                    defined.ends().get(end).columns()
                            + labelsOf(defined.ends().get(end).choice()));
            if (projection.fields().contains(end == 0 ? Field.START_KEY : Field.END_KEY)) {
                mapping.put(
                        "the type of the " + which + " keys",
                        keys.ofEnds(defined).get(end).stream()
                                .map(part -> part.areText() ? "string" : "as written")
                                .toList()
                                .toString());
            }
        }
        // In a followed folder, a column without a type may get one from the files that have arrived.
        if (defined.sources().stream().noneMatch(source -> source instanceof FileSet set && set.follow())) {
            projection.fields().stream()
                    .filter(field -> field.kind() == Field.Kind.PROPERTY)
                    .forEach(field -> mapping.put(typeOf(field.property()), "as written"));
        }
        table.columnTypes(projection).forEach((property, type) -> mapping.put(typeOf(property), type.toString()));
        return mapping;
    }

    private static String typeOf(String property) {
        return "the type of '" + property + "'";
    }

    /** Names and times are left out, so that files may be moved or copied. */
    private String finiteFiles(List<Source> sources) {
        Hasher hasher = Hashing.sha256().newHasher();
        for (Source source : sources) {
            if (source instanceof FileSet set && !set.follow()) {
                CsvOptions csv = set.csv();
                hasher.putUnencodedChars(Arrays.asList(
                                csv.delimiter(),
                                csv.encoding(),
                                csv.comment(),
                                csv.columns(),
                                csv.header(),
                                csv.decimal(),
                                csv.dates())
                        .toString());
                if (!csv.nulls().isEmpty() || csv.escaped()) {
                    hasher.putUnencodedChars(csv.nulls().toString()).putBoolean(csv.escaped());
                }
            }
        }
        List<DataFile> finite =
                files.of(sources, false).stream().map(TableFile::file).toList();
        finite.forEach(
                file -> hasher.putLong(file.size()).putLong(checksums.computeIfAbsent(file, DataFile::checksum)));
        return finite.isEmpty()
                ? NONE
                : finite.size() + " with the checksum "
                        + hasher.hash().toString().substring(0, 16);
    }

    private static String labelsOf(Choice choice) {
        return choice.column() == null ? "" : " where " + choice.column() + " is " + choice.values();
    }
}
