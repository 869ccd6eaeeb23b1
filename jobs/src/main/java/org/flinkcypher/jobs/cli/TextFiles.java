package org.flinkcypher.jobs.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.flinkcypher.jobs.output.UsageException;

/** Reads the small text files that a command names. */
final class TextFiles {
    /** Only keeps a wrong file from filling the heap. The parser has a tighter limit. */
    private static final int LARGEST_FILE = 8 << 20;

    private TextFiles() {}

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
