package org.flinkcypher.benchmark.peer;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.flinkcypher.benchmark.data.SocialTable;
import org.neo4j.cli.AdminTool;
import org.neo4j.cli.ExecutionContext;
import org.neo4j.configuration.GraphDatabaseSettings;
import org.neo4j.dbms.api.DatabaseManagementService;
import org.neo4j.graphdb.GraphDatabaseService;
import org.neo4j.graphdb.Transaction;

/** Imports the social graph into a Neo4j store and indexes what the queries seek. Arguments: its folder and the home. */
public final class Neo4jImport {
    private static final List<String> NAMED = List.of("Tag", "TagClass", "Country");

    /** @param header replaces that of the file */
    record Table(Path file, boolean holdsNodes, String labels, String header) {}

    private Neo4jImport() {}

    public static void main(String[] arguments) throws IOException {
        Path home = Path.of(arguments[1]);
        importFiles(
                home,
                "INTEGER",
                Stream.of(SocialTable.values())
                        .map(table -> new Table(
                                Path.of(arguments[0], table.fileName()),
                                table.holdsNodes(),
                                table.labels(),
                                table.importHeader()))
                        .toList());
        DatabaseManagementService service = Neo4jPeer.settings(home).build();
        GraphDatabaseService database = service.database(GraphDatabaseSettings.DEFAULT_DATABASE_NAME);
        for (SocialTable table : SocialTable.values()) {
            if (table.holdsNodes()) {
                database.executeTransactionally(
                        "CREATE CONSTRAINT FOR (n:" + table.firstLabel() + ") REQUIRE n.id IS UNIQUE");
            }
        }
        NAMED.forEach(label -> database.executeTransactionally("CREATE INDEX FOR (n:" + label + ") ON (n.name)"));
        database.executeTransactionally("CREATE INDEX FOR (n:Person) ON (n.firstName)");
        try (Transaction transaction = database.beginTx()) {
            transaction.schema().awaitIndexesOnline(1, TimeUnit.HOURS);
        }
        database.executeTransactionally("CALL db.prepareForReplanning()");
        service.shutdown();
    }

    static void importFiles(Path home, String idType, List<Table> tables) throws IOException {
        Path copies = Files.createTempDirectory("import");
        List<String> command = new ArrayList<>(List.of(
                "database",
                "import",
                "full",
                "neo4j",
                "--id-type=" + idType,
                "--report-file=" + copies.resolve("report")));
        for (Table table : tables) {
            Path copy = copies.resolve(table.file().getFileName());
            try (BufferedReader in = Files.newBufferedReader(table.file());
                    Writer out = Files.newBufferedWriter(copy)) {
                in.readLine();
                out.write(table.header() + "\n");
                in.transferTo(out);
            }
            command.add((table.holdsNodes() ? "--nodes=" : "--relationships=") + table.labels() + "=" + copy);
        }
        Path conf = Files.createDirectories(home.resolve("conf"));
        Files.writeString(conf.resolve("neo4j.conf"), "");
        if (AdminTool.execute(new ExecutionContext(home, conf), command.toArray(String[]::new)) != 0) {
            System.exit(1);
        }
    }
}
