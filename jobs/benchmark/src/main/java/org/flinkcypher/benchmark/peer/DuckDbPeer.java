package org.flinkcypher.benchmark.peer;

import java.nio.file.Path;
import java.sql.SQLException;
import org.flinkcypher.benchmark.data.DuckDb;
import org.flinkcypher.benchmark.data.Follows;

/** Answers SQL over the follows graph in memory. Arguments: its folder and the number of threads. */
public final class DuckDbPeer {
    private DuckDbPeer() {}

    public static void main(String[] arguments) throws SQLException {
        try (DuckDb db = new DuckDb()) {
            db.execute("SET threads = " + Integer.parseInt(arguments[1]));
            Follows.load(Path.of(arguments[0]), db);
            Requests.serve(request -> db.query(request.query()));
        }
    }
}
