package org.flinkcypher.jobs.source.file;

import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.Path;
import org.flinkcypher.jobs.definition.Paths;
import org.flinkcypher.jobs.source.cell.BadDataException;

/**
 * A file in one of Flink's file systems, and its size in bytes.
 *
 * @param modified in epoch milliseconds, or 0 where the file does not come from a listing
 */
public record DataFile(Path path, long size, long modified) implements Serializable {
    private static final int USUAL_GZIP_RATIO = 4;

    public DataFile(Path path, long size) {
        this(path, size, 0);
    }

    /** The name for messages. */
    public String shown() {
        return Paths.shown(path);
    }

    /** In lower case, without the dot, and looking past {@code .gz}. */
    public String extension() {
        String name = plainName();
        return name.substring(Math.min(stem().length() + 1, name.length())).toLowerCase(Locale.ROOT);
    }

    /** The name without its extensions. */
    public String stem() {
        String name = plainName();
        return name.contains(".") ? name.substring(0, name.lastIndexOf('.')) : name;
    }

    /** The bytes as they are stored. */
    public FSDataInputStream open() throws IOException {
        return path.getFileSystem().open(path);
    }

    /** The file as if it ended after so many of its stored bytes. */
    public DataFile prefix(long bytes) {
        return new DataFile(path, bytes, modified);
    }

    /** The stored bytes up to {@link #size}, however the file has grown since. */
    InputStream openStored() throws IOException {
        return ByteStreams.limit(open(), size);
    }

    /** Of the bytes as they are stored, all of which this reads. */
    public long checksum() {
        try (CheckedInputStream in = new CheckedInputStream(openStored(), new CRC32C())) {
            ByteStreams.exhaust(in);
            return in.getChecksum().getValue();
        } catch (IOException failed) {
            throw failure(failed);
        }
    }

    /** The bytes of a text file from {@code chunk.start()} to {@code chunk.end()}, unzipped. */
    InputStream open(Chunk chunk) throws IOException {
        FSDataInputStream in = open();
        try {
            if (isGzipped()) {
                return new GzipCompressorInputStream(ByteStreams.limit(in, size), true);
            }
            in.seek(chunk.start());
            return ByteStreams.limit(in, Math.min(chunk.end(), size) - chunk.start());
        } catch (IOException failed) {
            in.close();
            throw failed;
        }
    }

    boolean isGzipped() {
        return path.getName().toLowerCase(Locale.ROOT).endsWith(".gz");
    }

    /** About how many records the file has, if its first {@code bytes} hold {@code records}. */
    long estimateRows(long records, long bytes) {
        return Math.max(
                records, (long) ((double) size * (isGzipped() ? USUAL_GZIP_RATIO : 1) * records / Math.max(bytes, 1)));
    }

    /** Says why the file's end is not read. */
    public String unfinished(String reason) {
        return shown() + " is not whole, and its rest is not read until it is. " + reason.replaceFirst("^line", "Line");
    }

    public BadDataException unreadable(IOException cause) {
        String reason = cause.getMessage() == null ? "The file ends too early" : cause.getMessage();
        return new BadDataException(shown() + (isAtALine(cause) ? ", " : ": ") + reason);
    }

    /** The same for a running job, which restarts where a remote store may only have faltered. */
    public RuntimeException failure(IOException cause) {
        return isLocal() || isAtALine(cause)
                ? unreadable(cause)
                : new UncheckedIOException(unreadable(cause).getMessage(), cause);
    }

    boolean isLocal() {
        return "file".equals(path.toUri().getScheme());
    }

    private static boolean isAtALine(IOException cause) {
        return String.valueOf(cause.getMessage()).startsWith("line ");
    }

    private String plainName() {
        String name = path.getName();
        return isGzipped() ? name.substring(0, name.length() - ".gz".length()) : name;
    }
}
