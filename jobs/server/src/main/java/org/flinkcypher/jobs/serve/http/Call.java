package org.flinkcypher.jobs.serve.http;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.base.Splitter;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.Multimap;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.UrlEncoded;
import org.flinkcypher.jobs.output.JsonValues;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.serve.ask.Json;
import org.flinkcypher.jobs.serve.ask.Refusal;
import org.flinkcypher.jobs.serve.ask.Services;
import org.jspecify.annotations.Nullable;

/** One request and its response. */
final class Call {
    static final String JSON = "application/json";

    private final Request request;
    private final Response response;

    interface Fields {
        void write(JsonGenerator json) throws IOException;
    }

    Call(Request request, Response response) {
        this.request = request;
        this.response = response;
    }

    String method() {
        return request.getMethod();
    }

    /** The parts of the path, decoded. */
    List<String> path() {
        return Splitter.on('/')
                .omitEmptyStrings()
                .splitToList(Objects.requireNonNullElse(request.getHttpURI().getDecodedPath(), ""));
    }

    @Nullable
    String header(String name) {
        return request.getHeaders().get(name);
    }

    void setHeader(String name, String value) {
        response.getHeaders().put(name, value);
    }

    /** The parameters of the URL, in their order. */
    Map<String, String> parameters() {
        Map<String, String> parameters = new LinkedHashMap<>();
        Multimap<String, String> given = LinkedListMultimap.create();
        try {
            String query = Objects.requireNonNullElse(request.getHttpURI().getQuery(), "");
            UrlEncoded.decodeUtf8To(query, 0, query.length(), given::put, false, false, false);
        } catch (IllegalArgumentException badlyEncoded) {
            throw new UsageException("The URL is not percent-encoded UTF-8.");
        }
        given.forEach((name, value) -> {
            if (parameters.put(name, value) != null) {
                throw new UsageException("The URL gives '" + name + "' twice.");
            }
        });
        return parameters;
    }

    RequestBody body() throws IOException {
        byte[] bytes = request.getLength() > Services.MOST_REQUEST_BYTES
                ? null
                : Request.asInputStream(request).readNBytes(Services.MOST_REQUEST_BYTES + 1);
        if (bytes == null || bytes.length > Services.MOST_REQUEST_BYTES) {
            throw new Refusal(
                    Refusal.Reason.TOO_LARGE, "A request has at most " + (Services.MOST_REQUEST_BYTES >> 20) + " MB.");
        }
        return RequestBody.parse(bytes);
    }

    /** Whether the client has closed its connection. Jetty does not look while a request is being handled. */
    boolean isAbandoned() {
        try {
            int read = request.getConnectionMetaData()
                    .getConnection()
                    .getEndPoint()
                    .fill(BufferUtil.allocate(1));
            if (read > 0 && !response.isCommitted()) {
                // That was the start of a pipelined request, which the client will send again.
                setHeader("Connection", "close");
            }
            return read < 0;
        } catch (IOException reset) {
            return true;
        }
    }

    boolean hasBegunToRespond() {
        return response.isCommitted();
    }

    /** The stream must be closed. */
    OutputStream respond(int status, String type) {
        if (!request.consumeAvailable()) {
            // Jetty will close a connection whose request it has not read whole. Untold, the client would use it again.
            setHeader("Connection", "close");
        }
        response.setStatus(status);
        setHeader("Content-Type", type);
        return Response.asBufferedOutputStream(request, response);
    }

    /** With one JSON object. */
    void respond(int status, Fields fields) throws IOException {
        OutputStream out = respond(status, JSON);
        write(fields, out);
        out.close();
    }

    /** Leaves the stream open, and does not flush it. */
    static void write(Fields fields, OutputStream out) throws IOException {
        JsonGenerator json = JsonValues.generator(out).disable(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM);
        json.writeStartObject();
        fields.write(json);
        json.close();
    }

    void refuse(Refusal refusal) throws IOException {
        if (refusal.httpStatus() == HttpStatus.UNAUTHORIZED_401) {
            setHeader("WWW-Authenticate", "Basic realm=\"Flink Cypher\", charset=\"UTF-8\"");
        }
        respond(refusal.httpStatus(), json -> Json.writeError(json, refusal));
    }
}
