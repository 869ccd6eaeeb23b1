package org.flinkcypher.benchmark.peer;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.flinkcypher.benchmark.data.Answer;

/** The far end of a {@link org.flinkcypher.benchmark.process.Session}. */
final class Requests {
    private Requests() {}

    record Request(String query, Map<String, Object> parameters) {}

    interface Engine {
        /** The rows, as JSON. */
        List<String> answer(Request request) throws Exception;
    }

    /** Answers until the input ends. A failure ends the process, whatever threads the engine has left. */
    @SuppressWarnings("CatchAndPrintStackTrace")
    static void serve(Engine engine) {
        ObjectReader reader = Answer.JSON.readerFor(Request.class).with(DeserializationFeature.USE_LONG_FOR_INTS);
        try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                List<String> rows = engine.answer(reader.readValue(line));
                if (!rows.isEmpty()) {
                    System.out.println(String.join("\n", rows));
                }
            }
        } catch (Exception | OutOfMemoryError e) {
            e.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }
}
