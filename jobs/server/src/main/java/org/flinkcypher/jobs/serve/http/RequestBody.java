package org.flinkcypher.jobs.serve.http;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.source.file.JsonValueReader;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** A JSON object in a request. Each way to read it refuses a value of another shape. */
record RequestBody(Map<?, ?> fields) {
    static RequestBody parse(byte[] bytes) {
        if (JsonValueReader.parse(bytes, UsageException::new) instanceof Map<?, ?> fields) {
            return new RequestBody(fields);
        }
        throw new UsageException("The body must be a JSON object, such as {\"query\": \"RETURN 1\"}.");
    }

    /** Refuses any other field, since a misspelt one would be ignored in silence. */
    RequestBody allow(String... names) {
        List<String> known = List.of(names);
        for (Object name : fields.keySet()) {
            if (!known.contains(name)) {
                throw new UsageException("Unknown field " + ValueText.brief(name) + ". The fields here are "
                        + String.join(", ", known) + ".");
            }
        }
        return this;
    }

    boolean has(String name) {
        return fields.get(name) != null;
    }

    String text(String name) {
        return as(String.class, name, "text");
    }

    boolean flag(String name) {
        return has(name) && as(Boolean.class, name, "true or false");
    }

    /** Empty where it is missing. */
    @SuppressWarnings("unchecked")
    Map<String, Object> object(String name) {
        return has(name) ? as(Map.class, name, "an object") : Map.of();
    }

    /** One text or a list of them, or none where it is missing. */
    List<String> texts(String name) {
        return items(name, String.class, "a column's name or a list of them");
    }

    List<RequestBody> objects(String name) {
        return items(name, Map.class, "a list of objects").stream()
                .map(RequestBody::new)
                .toList();
    }

    /** Null where it is missing. */
    @Nullable
    Duration millis(String name) {
        Long millis = has(name) ? as(Long.class, name, "a number of milliseconds") : null;
        if (millis != null && millis < 1) {
            throw expected(name, "1 or more");
        }
        return millis == null ? null : Duration.ofMillis(millis);
    }

    private <T> List<T> items(String name, Class<T> type, String shape) {
        Object value = fields.get(name);
        List<?> items = value == null ? List.of() : value instanceof List<?> list ? list : List.of(value);
        if (!items.stream().allMatch(type::isInstance)) {
            throw expected(name, shape);
        }
        return items.stream().map(type::cast).toList();
    }

    private <T> T as(Class<T> type, String name, String shape) {
        Object value = fields.get(name);
        if (!type.isInstance(value)) {
            throw expected(name, shape);
        }
        return type.cast(value);
    }

    private static UsageException expected(String name, String shape) {
        return new UsageException("The field '" + name + "' must be " + shape + ".");
    }
}
