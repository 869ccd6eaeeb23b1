package org.flinkcypher.jobs.serve.http;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpStatus;

/** The console's static files, from the class path. Only those that are listed here can be had. */
final class ConsoleFiles {
    private static final String CYTOSCAPE = "console/cytoscape.js";
    private static final List<String> OWN = List.of(
            "style.css",
            "icon.svg",
            "main.js",
            "api.js",
            "dom.js",
            "editor.js",
            "sidebar.js",
            "table.js",
            "picture.js",
            "live.js",
            "results.js");
    private static final Map<String, String> TYPES = Map.of(
            "html",
            "text/html",
            "css",
            "text/css",
            "js",
            "text/javascript",
            "mjs",
            "text/javascript",
            "svg",
            "image/svg+xml");

    private ConsoleFiles() {}

    static List<String> paths() {
        return Stream.concat(Stream.of("", CYTOSCAPE), OWN.stream().map(file -> "console/" + file))
                .toList();
    }

    static void answer(Call call, String path) throws IOException {
        String resource = path.isEmpty()
                ? "console/index.html"
                : path.equals(CYTOSCAPE)
                        ? "/META-INF/resources/webjars/cytoscape/3.33.1/dist/cytoscape.esm.min.mjs"
                        : path;
        URL file = Objects.requireNonNull(ConsoleFiles.class.getResource(resource), resource);
        try (OutputStream out = call.respond(
                HttpStatus.OK_200, TYPES.get(resource.substring(resource.lastIndexOf('.') + 1)) + "; charset=utf-8")) {
            Resources.copy(file, out);
        }
    }
}
