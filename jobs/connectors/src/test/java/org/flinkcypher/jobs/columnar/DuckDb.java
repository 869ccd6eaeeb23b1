package org.flinkcypher.jobs.columnar;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.compression.CompressionCodec;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.ArrowWriter;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;

/** DuckDB as an independent reader and writer. It has no IPC code built in, so Arrow's C interface carries its batches. */
public final class DuckDb implements AutoCloseable {
    private final Connection connection = DriverManager.getConnection("jdbc:duckdb:");

    public DuckDb() throws SQLException {
        run("SET autoinstall_known_extensions = false; SET TimeZone = 'UTC'");
    }

    public void run(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** The first column, as text. */
    public List<String> strings(String sql) throws SQLException {
        List<String> values = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                values.add(rows.getString(1));
            }
        }
        return values;
    }

    /** Writes a stream if the name ends in "s", and otherwise a file. */
    public void writeArrow(String query, Path file, CodecType codec) throws SQLException, IOException {
        try (BufferAllocator allocator = new RootAllocator();
                Statement statement = connection.createStatement();
                DuckDBResultSet rows = (DuckDBResultSet) statement.executeQuery(query);
                ArrowReader batches = (ArrowReader) rows.arrowExportStream(allocator, 20_000)) {
            boolean more = batches.loadNextBatch();
            var out = Channels.newChannel(Files.newOutputStream(file));
            var root = batches.getVectorSchemaRoot();
            var codecs = CompressionCodec.Factory.INSTANCE;
            try (ArrowWriter writer = file.toString().endsWith("s")
                    ? new ArrowStreamWriter(root, batches, out, IpcOption.DEFAULT, codecs, codec)
                    : new ArrowFileWriter(root, batches, out, null, IpcOption.DEFAULT, codecs, codec)) {
                for (writer.start(); more; more = batches.loadNextBatch()) {
                    writer.writeBatch();
                }
            }
        }
    }

    /** Copies a Parquet or Arrow file into a table. */
    public void load(String table, Path file) throws SQLException, IOException {
        if (file.toString().endsWith(".parquet")) {
            run("CREATE OR REPLACE TABLE " + table + " AS FROM '" + file + "'");
            return;
        }
        try (BufferAllocator allocator = new RootAllocator();
                ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator)) {
            Data.exportArrayStream(allocator, new ArrowFileReader(FileChannel.open(file), allocator), stream);
            ((DuckDBConnection) connection).registerArrowStream("incoming", stream);
            run("CREATE OR REPLACE TABLE " + table + " AS FROM incoming; DROP VIEW incoming");
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    /** Writes Parquet with an option of {@code COPY}, or else Arrow with the codec of that name. */
    void write(Path file, String option, String query) throws Exception {
        if (file.toString().endsWith(".parquet")) {
            run("COPY (" + query + ") TO '" + file + "' (ROW_GROUP_SIZE 20000, " + option + ")");
        } else {
            writeArrow(query, file, CodecType.valueOf(option));
        }
    }
}
