package org.flinkcypher.benchmark.peer;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.neo4j.configuration.GraphDatabaseSettings;
import org.neo4j.configuration.connectors.BoltConnector;
import org.neo4j.configuration.helpers.SocketAddress;
import org.neo4j.dbms.api.DatabaseManagementService;

/**
 * Imports the accounts and transfers of the payments graph into Neo4j, prints a line, and serves them over Bolt until it is
 * ended. Arguments: the graph's folder, an empty home, and a port.
 */
public final class Neo4jServer {
    private Neo4jServer() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path folder = Path.of(arguments[0]);
        Path home = Path.of(arguments[1]);
        Neo4jImport.importFiles(
                home,
                "STRING",
                List.of(
                        new Neo4jImport.Table(
                                folder.resolve("accounts.csv"),
                                true,
                                "Account",
                                "id:ID,kind,risk:long,flagged:boolean"),
                        new Neo4jImport.Table(
                                folder.resolve("transfers.csv"),
                                false,
                                "TRANSFER",
                                "id:long,:START_ID,:END_ID,amount:long,at:long")));
        DatabaseManagementService service = Neo4jPeer.settings(home)
                .setConfig(BoltConnector.enabled, true)
                .setConfig(BoltConnector.listen_address, new SocketAddress("127.0.0.1", Integer.parseInt(arguments[2])))
                .build();
        service.database(GraphDatabaseSettings.DEFAULT_DATABASE_NAME)
                .executeTransactionally("CREATE CONSTRAINT FOR (n:Account) REQUIRE n.id IS UNIQUE");
        System.out.println("ready");
        Thread.currentThread().join();
    }
}
