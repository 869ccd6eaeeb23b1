package org.flinkcypher.benchmark.peer;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.benchmark.data.Answer;
import org.neo4j.configuration.GraphDatabaseSettings;
import org.neo4j.dbms.api.DatabaseManagementService;
import org.neo4j.dbms.api.DatabaseManagementServiceBuilder;
import org.neo4j.graphdb.GraphDatabaseService;
import org.neo4j.graphdb.Result;
import org.neo4j.graphdb.Transaction;

/** Answers Cypher from an embedded Neo4j, whose page cache holds the whole store. Argument: its home folder. */
public final class Neo4jPeer {
    private static final long PAGE_CACHE_BYTES = 4L << 30;

    private Neo4jPeer() {}

    static DatabaseManagementServiceBuilder settings(Path home) {
        return new DatabaseManagementServiceBuilder(home)
                .setConfig(GraphDatabaseSettings.pagecache_memory, PAGE_CACHE_BYTES)
                .setConfig(GraphDatabaseSettings.udc_enabled, false)
                .setConfig(GraphDatabaseSettings.preallocate_logical_logs, false);
    }

    public static void main(String[] arguments) {
        DatabaseManagementService service = settings(Path.of(arguments[0])).build();
        GraphDatabaseService database = service.database(GraphDatabaseSettings.DEFAULT_DATABASE_NAME);
        Requests.serve(request -> {
            List<String> rows = new ArrayList<>();
            try (Transaction transaction = database.beginTx()) {
                Result result = transaction.execute(request.query(), request.parameters());
                while (result.hasNext()) {
                    rows.add(Answer.JSON.writeValueAsString(result.next()));
                }
                transaction.commit();
            }
            return rows;
        });
        service.shutdown();
    }
}
