package org.flinkcypher.jobs.source;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.flinkcypher.graph.TableSchema.Kind;
import org.flinkcypher.jobs.definition.CsvOptions;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.definition.FileSet;
import org.flinkcypher.jobs.definition.Location;
import org.flinkcypher.jobs.definition.Source;
import org.flinkcypher.jobs.definition.TableDefinition;
import org.flinkcypher.jobs.definition.TableDefinition.Endpoint;
import org.flinkcypher.jobs.source.file.CsvFile;
import org.flinkcypher.jobs.source.file.DataFile;
import org.flinkcypher.jobs.source.file.FileFormats;
import org.flinkcypher.jobs.source.file.Neo4jFile;

/**
 * The tables of a folder of neo4j-admin import files: one of nodes for each id space, and one of relationships for
 * each pair of them. A header may stand in a file of its own, as {@code people_header.csv} for {@code people*.csv}.
 */
final class Neo4jFolder {
    private static final String HEADER_WORD = "(?i)[-_. ]?headers?";

    private final Location at;
    private final Map<String, TableDefinition> tables = new LinkedHashMap<>();

    private Neo4jFolder(Location at) {
        this.at = at;
    }

    /** Empty if no file has such a header. */
    static List<TableDefinition> tables(List<DataFile> files, Location at) throws IOException {
        List<CsvFile> headed = new ArrayList<>();
        List<DataFile> bare = new ArrayList<>();
        for (DataFile file : files) {
            if (List.of("csv", "tsv").contains(file.extension())) {
                CsvFile csv = CsvFile.inspect(file, CsvOptions.DEFAULT, List.of());
                if (Neo4jFile.hasRoles(csv.columns())) {
                    headed.add(csv);
                } else if (!csv.columns().isEmpty()) {
                    bare.add(file);
                }
            }
        }
        if (headed.isEmpty()) {
            return List.of();
        }
        Neo4jFolder folder = new Neo4jFolder(at);
        headed.forEach(csv -> folder.add(csv, csv.file(), CsvOptions.DEFAULT));
        for (DataFile file : bare) {
            CsvFile header = folder.headerOf(file, headed);
            folder.add(header, file, header.optionsForRowsAlone());
        }
        folder.checkSpaces();
        return List.copyOf(folder.tables.values());
    }

    private CsvFile headerOf(DataFile file, List<CsvFile> headed) {
        return headed.stream()
                .filter(csv -> csv.rows() == 0
                        && csv.file().path().getParent().equals(file.path().getParent()))
                .filter(csv -> file.stem().startsWith(subject(csv.file())))
                .max(Comparator.comparingInt(csv -> subject(csv.file()).length()))
                .orElseThrow(() -> new DefinitionException(
                        at,
                        file.shown() + " has no :ID or :START_ID column, and no header file such as " + file.stem()
                                + "_header.csv stands beside it"));
    }

    private static String subject(DataFile header) {
        return header.stem().replaceAll(HEADER_WORD, "").replaceFirst("^[-_. ]", "");
    }

    private void add(CsvFile header, DataFile file, CsvOptions options) {
        Neo4jFile roles = new Neo4jFile(header);
        Source source = new FileSet(file.shown(), file.path().toString(), FileFormats.NEO4J, options);
        if (roles.columns().contains(Neo4jFile.ID)) {
            String labels = roles.columns().contains(Neo4jFile.LABEL) ? Neo4jFile.LABEL : null;
            add(new TableDefinition(
                    nodes(roles.space(Neo4jFile.ID)),
                    Kind.NODES,
                    List.of(),
                    List.of(source),
                    List.of(Neo4jFile.ID),
                    labels,
                    List.of(),
                    Map.of(),
                    List.of(Neo4jFile.ID),
                    CsvOptions.DEFAULT,
                    TableDefinition.Timing.NONE,
                    at));
            return;
        }
        boolean typed = roles.columns().contains(Neo4jFile.TYPE);
        String type = typed ? "" : subject(header.file()).toUpperCase(Locale.ROOT);
        List<Endpoint> ends = List.of(Neo4jFile.START, Neo4jFile.END).stream()
                .map(role -> new Endpoint(nodes(roles.space(role)), List.of(role), false))
                .toList();
        add(new TableDefinition(
                TableDefinition.relationshipName(
                        ends.get(0).table(), type, ends.get(1).table()),
                Kind.RELATIONSHIPS,
                typed ? List.of() : List.of(type),
                List.of(source),
                List.of(),
                typed ? Neo4jFile.TYPE : null,
                ends,
                Map.of(),
                List.of(),
                CsvOptions.DEFAULT,
                TableDefinition.Timing.NONE,
                at));
    }

    private void add(TableDefinition table) {
        tables.merge(table.name(), table, (before, added) -> {
            List<Source> sources = new ArrayList<>(before.sources());
            sources.addAll(added.sources());
            return (before.labelColumn() == null ? added : before).withSources(sources);
        });
    }

    private void checkSpaces() {
        for (TableDefinition table : tables.values()) {
            for (Endpoint end : table.ends()) {
                if (!tables.containsKey(end.table())) {
                    throw new DefinitionException(
                            at, table.sources().get(0).name() + " needs a node file with the column " + end.table());
                }
            }
        }
    }

    private static String nodes(String space) {
        return Neo4jFile.ID + (space.isEmpty() ? "" : "(" + space + ")");
    }
}
