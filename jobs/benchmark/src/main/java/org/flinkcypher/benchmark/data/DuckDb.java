package org.flinkcypher.benchmark.data;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An in-memory DuckDB over generated files. */
public final class DuckDb implements AutoCloseable {
    private final Connection connection = DriverManager.getConnection("jdbc:duckdb:");

    public DuckDb() throws SQLException {}

    public void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    public void load(String table, Path csv) throws SQLException {
        execute("CREATE TABLE " + table + " AS FROM " + read(csv));
    }

    /** Each table from the file of its name. */
    public void load(Path folder, List<String> tables) throws SQLException {
        for (String table : tables) {
            load(table, folder.resolve(table + ".csv"));
        }
    }

    public void write(String table, Path csv) throws SQLException {
        execute("COPY " + table + " TO " + quoted(csv) + " (HEADER)");
    }

    /** Replaces or deletes, for each key, as its last change says. Those changes stay in the table {@code latest}. */
    public void apply(String table, Path changes, String key) throws SQLException {
        execute("CREATE OR REPLACE TEMP TABLE latest AS FROM " + read(changes)
                + " QUALIFY row_number() OVER (PARTITION BY " + key + " ORDER BY time DESC) = 1");
        execute("CREATE OR REPLACE TABLE " + table + " AS (FROM " + table + " ANTI JOIN latest USING (" + key + "))"
                + " UNION ALL (SELECT * EXCLUDE (time, op) FROM latest WHERE op <> 'delete')");
    }

    /** The rows of a query, as JSON. */
    public List<String> query(String sql) throws SQLException, IOException {
        List<String> lines = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                Map<String, Object> row = new LinkedHashMap<>();
                for (int c = 1; c <= rows.getMetaData().getColumnCount(); c++) {
                    Object value = rows.getObject(c);
                    row.put(
                            rows.getMetaData().getColumnLabel(c),
                            value instanceof BigInteger sum ? sum.longValueExact() : value);
                }
                lines.add(Answer.JSON.writeValueAsString(row));
            }
        }
        return lines;
    }

    private static String read(Path csv) {
        return "read_csv(" + quoted(csv) + ", header = true)";
    }

    private static String quoted(Path file) {
        return "'" + file.toString().replace("'", "''") + "'";
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
