package org.flinkcypher.jobs.source.file;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.io.ByteStreams;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Where the records of a JSON file stand. */
public enum JsonLayout {
    /** One a line, so that the file can be cut and a bad line passed over. */
    LINES,
    /** In an array, or one after another over several lines each. */
    DOCUMENT,
    /** As in APOC's {@code {"nodes": [...], "rels": [...]}}, where each list may also be an object with ids as its keys. */
    GROUPS;

    static final List<String> GROUP_NAMES = List.of("nodes", "rels", "relationships");

    static JsonLayout of(DataFile file) throws IOException {
        byte[] head;
        try (InputStream in = file.open(Chunk.WHOLE)) {
            head = in.readNBytes(1 << 16);
        }
        if (head.length > 1 && (head[0] == 0 || head[1] == 0 || (head[0] & 0xFE) == 0xFE)) {
            throw new IOException("JSON must be saved in the encoding UTF-8");
        }
        return hasGroups(file) ? GROUPS : isByLine(head) ? LINES : DOCUMENT;
    }

    private static boolean isByLine(byte[] head) throws IOException {
        try (JsonParser parser = JsonValueReader.FACTORY.createParser(head)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return parser.currentToken() != JsonToken.START_ARRAY;
            }
            int line = parser.currentTokenLocation().getLineNr();
            parser.nextToken();
            return parser.currentTokenLocation().getLineNr() == line;
        } catch (JsonProcessingException reportedWithItsLine) {
            // An object over several lines may be cut short in its first field.
            return !Pattern.compile("[^{\\n]*\\{[ \\t]*[\\r\\n]\\s*(\"|$)")
                    .matcher(new String(head, StandardCharsets.ISO_8859_1).strip() + "\n")
                    .lookingAt();
        }
    }

    /** A table may have a column {@code nodes} too, so the first member of a group decides. */
    private static boolean hasGroups(DataFile file) throws IOException {
        try (InputStream in = ByteStreams.limit(file.open(Chunk.WHOLE), RowReader.MAX_RECORD_SIZE);
                JsonParser parser = JsonValueReader.FACTORY.createParser(in)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return false;
            }
            int emptyGroups = 0;
            for (String name; (name = parser.nextFieldName()) != null; emptyGroups++) {
                if (!GROUP_NAMES.contains(name) || !parser.nextToken().isStructStart()) {
                    return false;
                }
                JsonToken first =
                        parser.nextToken() == JsonToken.FIELD_NAME ? parser.nextToken() : parser.currentToken();
                if (!first.isStructEnd()) {
                    return JsonValueReader.value(parser) instanceof Map<?, ?> member
                            && ("node".equals(member.get("type")) || "relationship".equals(member.get("type")));
                }
            }
            return emptyGroups > 1;
        } catch (JsonProcessingException | CharConversionException reportedWithItsLine) {
            return false;
        }
    }
}
