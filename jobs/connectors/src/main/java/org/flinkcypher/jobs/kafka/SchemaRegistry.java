package org.flinkcypher.jobs.kafka;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Stopwatch;
import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.net.UrlEscapers;
import com.google.common.primitives.Booleans;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLDecoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.kafka.common.errors.InterruptException;
import org.flinkcypher.jobs.definition.Setting;
import org.flinkcypher.jobs.kafka.format.WriterSchemas;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.jspecify.annotations.Nullable;

/**
 * A server with the REST interface of Confluent's schema registry. No message quotes its answers or an exception's text,
 * which may hold a secret.
 *
 * @param shown its address as it was written, without a user or a password
 * @param address the same with the variables replaced, and no slash at its end
 * @param authorization the value of that header, if any
 * @param patience how many milliseconds a reader waits for it
 */
record SchemaRegistry(
        String shown, String address, @Nullable String authorization, long patience) implements WriterSchemas {
    private static final long USUAL_PATIENCE_MILLIS = 60_000;
    private static final long REQUEST_MILLIS = 10_000;
    private static final long RETRY_MILLIS = 250;
    private static final int SCHEMA_NOT_FOUND = 40403;
    private static final Pattern URL = Pattern.compile("(?is)(?<scheme>https?://)(?:(?<user>.*)@)?(?<rest>[^@?#]+?)/*");
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Supplier<HttpClient> HTTP = Suppliers.memoize(
            () -> HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build());

    private record Answer(int status, JsonNode body) {}

    /** Reads an address, or {@code {url, user, password, token, timeout}}. */
    static SchemaRegistry of(Setting setting) {
        Map<String, Setting> given = Map.of();
        if (setting.isMapping()) {
            setting.allow("url", "user", "password", "token", "timeout");
            given = setting.entries();
        }
        Setting url = setting.isMapping() ? setting.get("url") : setting;
        Matcher parts = URL.matcher(url.expandedText().strip());
        if (!parts.matches() || !hasHost(parts.group("scheme") + parts.group("rest"))) {
            throw url.expected("one address, such as https://registry.example.com:8081");
        }
        return new SchemaRegistry(
                url.rawText().replaceFirst("(?s)(?<=://).*@", ""),
                parts.group("scheme") + parts.group("rest"),
                authorization(setting, given, parts.group("user")),
                Optional.ofNullable(given.get("timeout")).map(Setting::millis).orElse(USUAL_PATIENCE_MILLIS));
    }

    private static boolean hasHost(String address) {
        try {
            return new URI(address).getHost() != null;
        } catch (URISyntaxException wrong) {
            return false;
        }
    }

    private static @Nullable String authorization(
            Setting setting, Map<String, Setting> given, @Nullable String inAddress) {
        boolean hasUser = given.containsKey("user") || given.containsKey("password");
        if (Booleans.countTrue(hasUser, given.containsKey("token"), inAddress != null) > 1) {
            throw setting.wrong("Give the registry one of 'user' with 'password', 'token', or a user in its address");
        }
        if (given.containsKey("token")) {
            String token = setting.get("token").expandedText().strip();
            if (!token.matches("\\p{Graph}+")) {
                throw setting.get("token").expected("one word of ASCII characters");
            }
            return "Bearer " + token;
        }
        String login = hasUser
                ? setting.get("user").expandedText() + ":"
                        + setting.get("password").expandedText()
                : inAddress == null ? null : unescaped(inAddress);
        return login == null
                ? null
                : "Basic " + Base64.getEncoder().encodeToString(login.getBytes(StandardCharsets.UTF_8));
    }

    /** In an address a plus is no space, and people leave a lone percent sign as it is. */
    private static String unescaped(String login) {
        return URLDecoder.decode(
                login.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), StandardCharsets.UTF_8);
    }

    /** Before a job starts, so that a wrong address or password shows soon. What else it answers depends on the user's rights. */
    void check() {
        Answer answer = ask("/schemas/ids/1", Math.min(patience, REQUEST_MILLIS));
        if (answer.status() == HttpURLConnection.HTTP_UNAUTHORIZED) {
            throw refusal(answer);
        }
    }

    @Override
    public Schema byId(int id) {
        Answer answer = ask("/schemas/ids/" + id, patience);
        if (isUnknown(answer)) {
            // A replica may not have heard of a schema that was just registered.
            pause();
            answer = ask("/schemas/ids/" + id, patience);
        }
        if (isUnknown(answer)) {
            throw new BadDataException(
                    "The schema registry at " + shown + " has no schema with the record's id, " + id);
        }
        String type = found(answer).path("schemaType").asText("AVRO");
        if (!type.equals("AVRO")) {
            throw new BadDataException(
                    "The record's schema " + id + " is not Avro but " + BadDataException.quote(type));
        }
        try {
            return parse(
                    answer.body(),
                    new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false),
                    new HashSet<>());
        } catch (AvroRuntimeException unreadable) {
            throw failure("Its schema " + id + " is not valid Avro");
        }
    }

    private static boolean isUnknown(Answer answer) {
        return answer.status() == HttpURLConnection.HTTP_NOT_FOUND
                && answer.body().path("error_code").asInt() == SCHEMA_NOT_FOUND;
    }

    /** The schemas that one refers to come first, each once. */
    private Schema parse(JsonNode entry, Schema.Parser parser, Set<String> parsed) {
        for (JsonNode reference : entry.path("references")) {
            String path = "/subjects/"
                    + UrlEscapers.urlPathSegmentEscaper()
                            .escape(reference.path("subject").asText()) + "/versions/"
                    + reference.path("version").asInt() + "?deleted=true";
            if (parsed.add(path)) {
                parse(found(ask(path, patience)), parser, parsed);
            }
        }
        return parser.parse(entry.path("schema").asText());
    }

    private JsonNode found(Answer answer) {
        if (answer.status() != HttpURLConnection.HTTP_OK
                || !answer.body().path("schema").isTextual()) {
            throw refusal(answer);
        }
        return answer.body();
    }

    /** Tries again for so long while the server is away, busy or failing. */
    private Answer ask(String path, long millis) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(address + path))
                .header("Accept", "application/vnd.schemaregistry.v1+json, application/json");
        if (authorization != null) {
            request.header("Authorization", authorization);
        }
        Stopwatch waited = Stopwatch.createStarted();
        while (true) {
            String trouble;
            try {
                Answer answer = send(request.build());
                if (answer.status() < HttpURLConnection.HTTP_INTERNAL_ERROR
                        && answer.status() != 408
                        && answer.status() != 429) {
                    return answer;
                }
                trouble = "It answers with the status " + answer.status();
            } catch (ExecutionException | TimeoutException away) {
                trouble = Throwables.getCausalChain(away).stream().anyMatch(SSLException.class::isInstance)
                        ? "TLS fails. Check that it speaks https, and that Java trusts its certificate"
                        : "It does not answer. Check the address";
            }
            if (waited.elapsed().toMillis() >= millis) {
                throw failure(trouble);
            }
            pause();
        }
    }

    private static Answer send(HttpRequest request) throws ExecutionException, TimeoutException {
        Future<HttpResponse<String>> pending = HTTP.get().sendAsync(request, HttpResponse.BodyHandlers.ofString());
        try {
            HttpResponse<String> response = pending.get(REQUEST_MILLIS, TimeUnit.MILLISECONDS);
            return new Answer(response.statusCode(), json(response.body()));
        } catch (InterruptedException interrupted) {
            throw new InterruptException(interrupted);
        } finally {
            pending.cancel(true);
        }
    }

    private static JsonNode json(String body) {
        try {
            return JSON.readTree(body);
        } catch (JsonProcessingException pageOfAProxy) {
            return JSON.missingNode();
        }
    }

    private static void pause() {
        try {
            Thread.sleep(RETRY_MILLIS);
        } catch (InterruptedException interrupted) {
            throw new InterruptException(interrupted);
        }
    }

    private TopicException refusal(Answer answer) {
        return failure(
                switch (answer.status()) {
                    case HttpURLConnection.HTTP_UNAUTHORIZED ->
                        authorization == null
                                ? "It asks for a 'user' and 'password', or a 'token'"
                                : "It does not accept the credentials";
                    case HttpURLConnection.HTTP_FORBIDDEN -> "It does not let this user read the schema";
                    default -> "It answers with the status " + answer.status() + " and no schema. Check the address";
                });
    }

    private TopicException failure(String reason) {
        return new TopicException("Schema registry at " + shown + ": " + reason);
    }

    @Override
    public String toString() {
        return shown;
    }
}
