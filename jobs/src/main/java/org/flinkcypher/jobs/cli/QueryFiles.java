package org.flinkcypher.jobs.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.flinkcypher.jobs.output.UsageException;

/** Reads the small text files that a command names. */
final class QueryFiles {
    /** Only keeps a wrong file from filling the heap. The parser has a tighter limit. */
    private static final int LARGEST_FILE = 8 << 20;

    private QueryFiles() {}

    /** Each query's text by its name, in the order of the files. */
    static Map<String, String> byName(List<Path> files) {
        Map<String, String> queries = new LinkedHashMap<>();
        for (Path file : files) {
            String text = read(file, "query file");
            String name = MoreFiles.getNameWithoutExtension(file);
            if (name.isEmpty() || name.startsWith(".")) {
                throw new UsageException(file + ": a query is named after its file, which must not start with a dot.");
            }
            if (queries.put(name, text) != null) {
                throw new UsageException("Two queries are named " + name + ". Rename one of their files.");
            }
        }
        return queries;
    }

    /** @param kind for messages, such as "query file" */
    static String read(Path file, String kind) {
        if (!Files.exists(file)) {
            throw new UsageException("There is no " + kind + " " + file + ".");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(LARGEST_FILE + 1);
            if (bytes.length > LARGEST_FILE) {
                throw new UsageException("The " + kind + " " + file + " is too long.");
            }
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (CharacterCodingException e) {
            throw new UsageException(file + " is not UTF-8 text. Save it as UTF-8.");
        } catch (IOException e) {
            throw new UsageException("Cannot read the " + kind + " " + file + ": " + e.getMessage());
        }
    }
}
