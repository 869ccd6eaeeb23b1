package org.flinkcypher.benchmark.data;

import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes generated values, none of which needs quoting. */
final class CsvFile implements Closeable {
    private final Writer out;
    private final StringBuilder line = new StringBuilder();

    CsvFile(Path path, String header) throws IOException {
        Files.createDirectories(path.getParent());
        out = Files.newBufferedWriter(path);
        out.write(header + "\n");
    }

    void row(Object... values) throws IOException {
        line.setLength(0);
        for (Object value : values) {
            line.append(value).append(',');
        }
        line.setCharAt(line.length() - 1, '\n');
        out.append(line);
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
