package org.flinkcypher.jobs.source.file;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.jobs.definition.ColumnType;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.cell.Conversion;
import org.jspecify.annotations.Nullable;

/** A CSV file whose header gives each column's role or type, as for {@code neo4j-admin database import}. */
public final class Neo4jFile implements TableFile {
    public static final String ID = ":ID";
    public static final String START = ":START_ID";
    public static final String END = ":END_ID";
    public static final String LABEL = ":LABEL";
    public static final String TYPE = ":TYPE";

    private static final long serialVersionUID = 1L;
    private static final Pattern HEADING = Pattern.compile(
            "(?s)(?<name>.*?)(?::(?<type>\\w+(?:\\[])?)(?:\\((?<space>[^)]*)\\))?(?:\\{(?<options>[^}]*)})?)?(?: #\\d+)?");
    private static final ColumnType TEXT = ColumnType.of(ColumnType.Scalar.STRING);

    private final CsvFile csv;
    private final Map<String, Cell> cells = new LinkedHashMap<>();
    private final Map<String, String> spaces = new LinkedHashMap<>();

    /** The columns of the text that make one of ours. Only labels have several. */
    private record Cell(List<String> headings, @Nullable ColumnType type) implements Serializable {}

    public Neo4jFile(CsvFile csv) {
        this.csv = csv;
        csv.columns().stream().filter(heading -> !heading.isEmpty()).forEach(this::add);
    }

    public static boolean hasRoles(List<String> headings) {
        return headings.stream().anyMatch(heading -> heading.matches("(?is).*:(ID|START_ID|END_ID)\\b.*"));
    }

    /** The id space of {@link #ID}, {@link #START} or {@link #END}; empty for the global one. */
    public String space(String role) {
        return spaces.getOrDefault(role, "");
    }

    private void add(String heading) {
        Matcher parts = HEADING.matcher(heading);
        String name = parts.matches() ? parts.group("name") : heading;
        String type = parts.group("type") == null ? "string" : parts.group("type");
        String role = ":" + type.toUpperCase(Locale.ROOT);
        String options = parts.group("options");
        if (options != null && !options.matches("(?i)\\s*id-type\\s*:\\s*\\w+\\s*")) {
            throw unsupported(heading, "has options other than id-type");
        }
        if (role.equals(LABEL)) {
            cells.computeIfAbsent(LABEL, unused -> new Cell(new ArrayList<>(), TEXT))
                    .headings()
                    .add(heading);
        } else if (List.of(ID, START, END, TYPE).contains(role)) {
            put(role, heading, null);
            spaces.put(role, parts.group("space") == null ? "" : parts.group("space"));
            if (role.equals(ID) && !name.isEmpty()) {
                put(name, heading, options == null ? TEXT : type(heading, options.replaceFirst(".*:", "")));
            }
        } else if (!role.equals(":IGNORE")) {
            put(name, heading, type(heading, type));
        }
    }

    private void put(String column, String heading, @Nullable ColumnType type) {
        if (cells.put(column, new Cell(List.of(heading), type)) != null) {
            throw unsupported(heading, "is the second for " + BadDataException.quote(column));
        }
    }

    private ColumnType type(String heading, String name) {
        return ColumnType.parse(name).orElseThrow(() -> unsupported(heading, "has a type that cannot be read"));
    }

    private DefinitionException unsupported(String heading, String reason) {
        return new DefinitionException(
                file().shown() + ": The column " + BadDataException.quote(heading) + " " + reason);
    }

    @Override
    public DataFile file() {
        return csv.file();
    }

    @Override
    public List<String> columns() {
        return List.copyOf(cells.keySet());
    }

    @Override
    public Type type(String column) {
        ColumnType type = cell(column).type();
        return type == null ? Type.STORED : type.type();
    }

    @Override
    public long rows() {
        return csv.rows();
    }

    @Override
    public List<Chunk> chunks() throws IOException {
        return csv.chunks();
    }

    private Cell cell(String column) {
        return Objects.requireNonNull(cells.get(column));
    }

    @Override
    public RowReader read(Chunk chunk, Row row) throws IOException {
        RowShape shape = new RowShape();
        int[][] sources = row.columns().stream()
                .map(column ->
                        cell(column).headings().stream().mapToInt(shape::cell).toArray())
                .toArray(int[][]::new);
        Conversion[] conversions = row.columns().stream()
                .map(column -> cell(column).type())
                .map(type -> type == null ? null : Conversion.declared(type).under(csv.options()))
                .toArray(Conversion[]::new);
        return new DerivedRowReader(csv, chunk, shape.newRow()) {
            @Override
            void fill(Row text) {
                for (int cell = 0; cell < sources.length; cell++) {
                    try {
                        Object value = joined(text, sources[cell]);
                        row.set(
                                cell,
                                value == null || conversions[cell] == null ? value : convert(value, conversions[cell]));
                    } catch (BadDataException bad) {
                        throw bad.in(text.columns().get(sources[cell][0]));
                    }
                }
            }
        };
    }

    /** To Neo4j only the exact text {@code true} is true, and any other is false. */
    private static @Nullable Object convert(Object value, Conversion conversion) {
        ColumnType type = conversion.type();
        if (type == null || type.scalar() != ColumnType.Scalar.BOOLEAN) {
            return conversion.apply(value);
        }
        String text = value.toString().strip();
        if (type.list()) {
            return Conversion.split(text).stream().map("true"::equals).toList();
        }
        return text.isEmpty() ? null : text.equals("true");
    }

    private static @Nullable Object joined(Row text, int[] cells) {
        Object value = null;
        for (int cell : cells) {
            Object part = text.get(cell);
            value = value == null ? part : part == null ? value : value + ";" + part;
        }
        return value;
    }
}
