package org.flinkcypher.jobs.source;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.flinkcypher.graph.TableSchema.Kind;
import org.flinkcypher.jobs.definition.CsvOptions;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.definition.DefinitionReader;
import org.flinkcypher.jobs.definition.FileSet;
import org.flinkcypher.jobs.definition.GraphDefinition;
import org.flinkcypher.jobs.definition.Location;
import org.flinkcypher.jobs.definition.Paths;
import org.flinkcypher.jobs.definition.Source;
import org.flinkcypher.jobs.definition.TableDefinition;
import org.flinkcypher.jobs.definition.TableDefinition.Endpoint;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.file.CsvFile;
import org.flinkcypher.jobs.source.file.DataFile;
import org.flinkcypher.jobs.source.file.ExportLayout;
import org.flinkcypher.jobs.source.file.FileFormats;
import org.flinkcypher.jobs.source.file.FileListing;
import org.flinkcypher.jobs.source.file.Neo4jFile;
import org.jspecify.annotations.Nullable;

/** Gives whatever {@code --graph} and {@code --bindings} name a definition. */
final class Definitions {
    private static final String EDGE_LIST_LABEL = "Node";
    private static final String EDGE_LIST_TYPE = "EDGE";

    private Definitions() {}

    static GraphDefinition of(String graph) {
        Path path = Paths.of(graph);
        Location at = new Location(graph, 0);
        try {
            FileSystem files = path.getFileSystem();
            if (!files.exists(path)) {
                throw new DefinitionException(at, "There is no such file or folder");
            }
            FileStatus status = files.getFileStatus(path);
            return status.isDir() ? ofFolder(path, at) : ofFile(new DataFile(path, status.getLen()), at);
        } catch (IOException failed) {
            throw new DefinitionException(at, "It cannot be read: " + failed.getMessage());
        }
    }

    private static GraphDefinition ofFile(DataFile file, Location at) throws IOException {
        if (List.of("yaml", "yml").contains(file.extension())) {
            return DefinitionReader.read(file.path());
        }
        List<String> header = header(file);
        if (FileFormats.isJson(file) || ExportLayout.flavorOf(header).isPresent()) {
            return new GraphDefinition(List.of(), List.of(fileSet(file.path(), null)), null, at);
        }
        boolean startsWithEnds = String.join(",", header).matches("(?is)[^,]*:START_ID[^,]*,[^,]*:END_ID.*");
        List<TableDefinition> tables =
                Neo4jFile.hasRoles(header) && !startsWithEnds ? Neo4jFolder.tables(List.of(file), at) : List.of();
        return new GraphDefinition(tables.isEmpty() ? List.of(edgeList(file.path(), at)) : tables, List.of(), null, at);
    }

    static GraphDefinition withBindings(GraphDefinition definition, String file) {
        Path path = Paths.of(file);
        List<TableDefinition> tables =
                new ArrayList<>(withoutBindings(definition).tables());
        tables.add(table(
                DefinitionReader.BINDINGS,
                Kind.BINDINGS,
                List.of(),
                List.of(fileSet(path, FileFormats.JSON)),
                List.of(),
                new Location("--bindings", 0)));
        return definition.withTables(tables);
    }

    static GraphDefinition withoutBindings(GraphDefinition definition) {
        return definition.withTables(definition.tables().stream()
                .filter(table -> table.kind() != Kind.BINDINGS)
                .toList());
    }

    static FileSet fileSet(Path path, @Nullable String format) {
        return new FileSet(path.getName(), path.toString(), format, CsvOptions.DEFAULT);
    }

    private static GraphDefinition ofFolder(Path folder, Location at) throws IOException {
        if (StartSnapshot.find(folder).isPresent()) {
            return new GraphDefinition(List.of(), List.of(), folder.toString(), at);
        }
        List<DataFile> files = FileListing.list(folder);
        List<DataFile> others = files.stream()
                .filter(file -> ExportLayout.flavorOf(header(file)).isEmpty())
                .toList();
        if (others.size() < files.size()) {
            if (!others.isEmpty()) {
                throw new DefinitionException(
                        at,
                        others.get(0).shown()
                                + " is not an APOC or Gremlin CSV file, as others in the folder are. Move it away, or name a definition (.yaml), which 'flink-cypher init "
                                + at.file() + "' drafts");
            }
            return new GraphDefinition(List.of(), List.of(fileSet(folder, null)), null, at);
        }
        List<TableDefinition> tables = Neo4jFolder.tables(files, at);
        if (tables.isEmpty()) {
            throw new DefinitionException(
                    at,
                    "This folder is neither a snapshot nor a neo4j-admin import. Name a definition (.yaml),"
                            + " which 'flink-cypher init " + at.file() + "' drafts from its files");
        }
        return new GraphDefinition(tables, List.of(), null, at);
    }

    /** Empty for what is not delimited text. A pipe has no size, and must not be opened. */
    private static List<String> header(DataFile file) {
        try {
            return file.size() == 0 || !FileFormats.isText(file)
                    ? List.of()
                    : CsvFile.inspect(file, CsvOptions.DEFAULT, List.of()).columns();
        } catch (IOException | BadDataException reportedWhenItIsRead) {
            return List.of();
        }
    }

    private static TableDefinition edgeList(Path path, Location at) {
        return table(
                TableDefinition.relationshipName(EDGE_LIST_LABEL, EDGE_LIST_TYPE, EDGE_LIST_LABEL),
                Kind.RELATIONSHIPS,
                List.of(EDGE_LIST_TYPE),
                List.of(fileSet(path, FileFormats.isText(new DataFile(path, 0)) ? FileFormats.EDGE_LIST : null)),
                CsvFile.EDGE_LIST_COLUMNS.stream()
                        .map(column -> new Endpoint(EDGE_LIST_LABEL, List.of(column), true))
                        .toList(),
                at);
    }

    private static TableDefinition table(
            String name, Kind kind, List<String> labels, List<Source> sources, List<Endpoint> ends, Location at) {
        return new TableDefinition(
                name,
                kind,
                labels,
                sources,
                List.of(),
                null,
                ends,
                Map.of(),
                List.of(),
                CsvOptions.DEFAULT,
                TableDefinition.Timing.NONE,
                at);
    }
}
