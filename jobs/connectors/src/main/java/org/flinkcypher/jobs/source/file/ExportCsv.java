package org.flinkcypher.jobs.source.file;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.flinkcypher.ir.Type;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.cell.Conversion;
import org.flinkcypher.jobs.source.file.ExportLayout.Flavor;
import org.flinkcypher.jobs.source.file.ExportLayout.Property;
import org.jspecify.annotations.Nullable;

/** A CSV file of nodes and relationships from APOC or for Gremlin, with the columns of an element log. */
public record ExportCsv(CsvFile csv, ExportLayout layout) implements TableFile {
    private static final Splitter APOC_LABELS =
            Splitter.on(':').omitEmptyStrings().trimResults();
    private static final Splitter GREMLIN_ITEMS =
            Splitter.onPattern("(?<!\\\\);").omitEmptyStrings().trimResults();

    /** The file itself if it has no such header. */
    static TableFile ifOne(CsvFile csv) {
        return ExportLayout.flavorOf(csv.columns())
                .<TableFile>map(flavor ->
                        new ExportCsv(csv, flavor == Flavor.APOC ? ApocHeader.read(csv) : GremlinHeader.read(csv)))
                .orElse(csv);
    }

    @Override
    public DataFile file() {
        return csv.file();
    }

    @Override
    public List<String> columns() {
        return List.of("type", "id", "labels", "label", "start", "end", "properties");
    }

    @Override
    public Type type(String column) {
        return Type.STORED;
    }

    @Override
    public long rows() {
        return csv.rows();
    }

    @Override
    public List<Chunk> chunks() throws IOException {
        return csv.chunks();
    }

    @Override
    public RowReader read(Chunk chunk, Row row) throws IOException {
        RowShape shape = new RowShape();
        int id = shape.cell(layout.id());
        int labels = shape.cell(layout.labels());
        int start = shape.cell(layout.start());
        int end = shape.cell(layout.end());
        int type = shape.cell(layout.type());
        List<Property> properties = row.columns().contains("properties") ? layout.properties() : List.of();
        int[] cells = properties.stream()
                .mapToInt(property -> shape.cell(property.heading()))
                .toArray();
        boolean gremlin = layout.flavor() == Flavor.GREMLIN;
        return new DerivedRowReader(csv, chunk, shape.newRow()) {
            @Override
            void fill(Row text) {
                Map<String, Object> element = new HashMap<>();
                if (start >= 0 && (gremlin || text.get(start) != null || text.get(end) != null)) {
                    element.put("type", "relationship");
                    // Without an id, each row is a relationship of its own.
                    element.put(
                            "id",
                            Objects.requireNonNullElseGet(
                                    cell(text, id), () -> file().path().getPath() + ", " + place()));
                    element.put(
                            "label", gremlin ? Objects.requireNonNullElse(cell(text, type), "edge") : text.get(type));
                    element.put("start", text.get(start));
                    element.put("end", text.get(end));
                } else {
                    String names = Objects.toString(cell(text, labels), gremlin ? "vertex" : "");
                    element.put("type", "node");
                    element.put("id", cell(text, id));
                    element.put("labels", gremlin ? items(names) : APOC_LABELS.splitToList(names));
                }
                element.put("properties", values(properties, cells, text));
                row.setAll(element);
            }
        };
    }

    private static @Nullable Object cell(Row text, int cell) {
        return cell < 0 ? null : text.get(cell);
    }

    private static Map<String, Object> values(List<Property> properties, int[] cells, Row text) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (int index = 0; index < cells.length; index++) {
            Object written = text.get(cells[index]);
            if (written != null) {
                values.put(properties.get(index).name(), value(properties.get(index), written));
            }
        }
        return values;
    }

    private static @Nullable Object value(Property property, Object written) {
        Conversion conversion = property.conversion();
        try {
            if (conversion == null) {
                return JsonValueReader.parse(
                        written.toString().getBytes(StandardCharsets.UTF_8), BadDataException::new);
            }
            return conversion.apply(
                    conversion.type() != null && conversion.type().list() ? items(written.toString()) : written);
        } catch (BadDataException bad) {
            throw bad.in(property.heading());
        }
    }

    private static List<String> items(String text) {
        return GREMLIN_ITEMS
                .splitToStream(text)
                .map(item -> item.replace("\\;", ";"))
                .toList();
    }
}
