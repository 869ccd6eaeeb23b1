package org.flinkcypher.jobs.source;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
import org.flinkcypher.jobs.source.file.CsvFile;
import org.flinkcypher.jobs.source.file.DataFile;
import org.flinkcypher.jobs.source.file.FileFormats;
import org.flinkcypher.jobs.source.file.FileListing;
import org.jspecify.annotations.Nullable;

/** Gives whatever {@code --graph} and {@code --bindings} name a definition. */
final class Definitions {
    private static final String EDGE_LIST_LABEL = "Node";
    private static final String EDGE_LIST_TYPE = "EDGE";

    private Definitions() {}

    static GraphDefinition of(String graph) {
        Path path = Paths.of(graph);
        Location at = new Location(graph, 0);
        DataFile file = new DataFile(path, 0);
        try {
            FileSystem files = path.getFileSystem();
            if (!files.exists(path)) {
                throw new DefinitionException(at, "There is no such file or folder");
            }
            if (files.getFileStatus(path).isDir()) {
                return ofFolder(path, at);
            }
        } catch (IOException failed) {
            throw new DefinitionException(at, "It cannot be read: " + failed.getMessage());
        }
        if (List.of("yaml", "yml").contains(file.extension())) {
            return DefinitionReader.read(path);
        }
        if (FileFormats.isJson(file)) {
            return new GraphDefinition(List.of(), List.of(fileSet(path, null)), null, at);
        }
        return new GraphDefinition(List.of(edgeList(path, at)), List.of(), null, at);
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
        return new GraphDefinition(tables, definition.elements(), definition.start(), definition.at());
    }

    static GraphDefinition withoutBindings(GraphDefinition definition) {
        return new GraphDefinition(
                definition.tables().stream()
                        .filter(table -> table.kind() != Kind.BINDINGS)
                        .toList(),
                definition.elements(),
                definition.start(),
                definition.at());
    }

    static FileSet fileSet(Path path, @Nullable String format) {
        return new FileSet(path.getName(), path.toString(), format, CsvOptions.DEFAULT);
    }

    private static GraphDefinition ofFolder(Path folder, Location at) throws IOException {
        if (Start.find(folder).isPresent()) {
            return new GraphDefinition(List.of(), List.of(), folder.toString(), at);
        }
        List<TableDefinition> tables = Neo4jFolder.tables(FileListing.list(folder), at);
        if (tables.isEmpty()) {
            throw new DefinitionException(
                    at,
                    "This folder is neither a snapshot nor a neo4j-admin import. Name a definition (.yaml),"
                            + " which 'flink-cypher init " + at.file() + "' drafts from its files");
        }
        return new GraphDefinition(tables, List.of(), null, at);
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
