package org.flinkcypher.benchmark.peer;

import com.google.common.base.Splitter;
import java.nio.file.Path;
import java.sql.SQLException;
import org.flinkcypher.benchmark.data.DuckDb;

/** Answers SQL in memory. Arguments: a folder, the number of threads, and its tables with commas between them. */
public final class DuckDbPeer {
    private DuckDbPeer() {}

    public static void main(String[] arguments) throws SQLException {
        try (DuckDb db = new DuckDb()) {
            db.execute("SET threads = " + Integer.parseInt(arguments[1]));
            db.load(Path.of(arguments[0]), Splitter.on(',').splitToList(arguments[2]));
            Requests.serve(request -> db.query(request.query()));
        }
    }
}
