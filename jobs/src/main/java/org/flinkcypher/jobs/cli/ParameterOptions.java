package org.flinkcypher.jobs.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.flinkcypher.api.CypherLiteral;
import org.flinkcypher.error.CypherException;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.source.file.JsonValueReader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The values of a query's parameters. */
final class ParameterOptions {
    /** A call that makes a date, a time, a duration, a point or a decimal, alone or in a list or map. Other text stays text. */
    private static final Pattern CONSTRUCTS = Pattern.compile(
            "(?is)\\s*([\\[{].*)?\\b((local)?(date|time|datetime)|duration|point|toDecimal)\\(\\s*['\"{]");

    @Option(
            names = "--param",
            paramLabel = "NAME=VALUE",
            description = "The value of $$NAME: JSON, a Cypher literal such as date('2031-03-04'), or else plain text.")
    List<String> assignments = new ArrayList<>();

    Map<String, Object> values() throws IOException {
        Map<String, Object> values = new LinkedHashMap<>();
        for (String assignment : assignments) {
            int equals = assignment.indexOf('=');
            if (equals < 1) {
                throw new UsageException("--param takes NAME=VALUE, as in --param limit=10");
            }
            String name = assignment.substring(0, equals);
            values.put(name, value(name, assignment.substring(equals + 1)));
        }
        return values;
    }

    private static @Nullable Object value(String name, String text) throws IOException {
        try (JsonParser json = new JsonFactory().createParser(text)) {
            if (json.nextToken() == null) {
                return text;
            }
            Object value = JsonValueReader.value(json);
            return json.nextToken() == null ? value : text;
        } catch (JsonParseException notJson) {
            return CONSTRUCTS.matcher(text).lookingAt() ? literal(name, text) : text;
        } catch (JsonProcessingException e) {
            throw new UsageException("--param " + name + ": " + e.getOriginalMessage());
        }
    }

    private static @Nullable Object literal(String name, String text) {
        try {
            return CypherLiteral.parse(text);
        } catch (CypherException e) {
            throw new UsageException("--param " + name + ": " + e.getMessage());
        }
    }
}
