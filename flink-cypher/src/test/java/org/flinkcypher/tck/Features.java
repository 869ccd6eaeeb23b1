package org.flinkcypher.tck;

import com.google.common.io.Resources;
import io.cucumber.gherkin.GherkinParser;
import io.cucumber.messages.types.Envelope;
import io.cucumber.messages.types.Pickle;
import io.cucumber.messages.types.PickleStep;
import io.cucumber.messages.types.PickleTableCell;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the scenarios from the kit's jar, leaving out those whose query writes or calls a procedure. */
final class Features {
    private static final Pattern NOT_READ_ONLY =
            Pattern.compile("(?i)\\b(CREATE|MERGE|SET|REMOVE|DELETE)\\s|\\bCALL\\s+\\w");
    private static final Pattern NUMBERED = Pattern.compile("(\\[\\d+]) (.*)");
    private static final Pattern NAMED_GRAPH = Pattern.compile("the (\\S+) graph");
    private static final Pattern RAISED = Pattern.compile("an? \\w+ should be raised at ([a-z ]+):.*");

    private final Path root;
    private final List<Scenario> scenarios = new ArrayList<>();

    private Features(Path root) {
        this.root = root;
    }

    static List<Scenario> readOnlyScenarios() throws IOException {
        URI member = URI.create(Resources.getResource("META-INF/maven/org.opencypher/tck/pom.xml")
                .toString());
        try (FileSystem jar = FileSystems.newFileSystem(member, Map.of());
                Stream<Path> files = Files.walk(jar.getPath("features"))) {
            Features features = new Features(jar.getPath("/"));
            for (Path file : files.filter(path -> path.toString().endsWith(".feature"))
                    .sorted()
                    .toList()) {
                features.read(file);
            }
            return features.scenarios;
        }
    }

    /** This project's own scenarios, in the kit's form. */
    static List<Scenario> extensions() throws IOException {
        Path file = Path.of(URI.create(
                Resources.getResource(Features.class, "Extensions.feature").toString()));
        Features features = new Features(file.getParent());
        features.read(file);
        return features.scenarios;
    }

    private void read(Path file) throws IOException {
        List<Envelope> envelopes = GherkinParser.builder().build().parse(file).toList();
        envelopes.stream()
                .flatMap(envelope -> envelope.getParseError().stream())
                .forEach(error -> {
                    throw new IllegalStateException(file + ": " + error.getMessage());
                });
        List<Pickle> pickles = envelopes.stream()
                .flatMap(envelope -> envelope.getPickle().stream())
                .toList();
        Map<String, Integer> examples = new HashMap<>();
        for (Pickle pickle : pickles) {
            Matcher name = NUMBERED.matcher(pickle.getName());
            if (!name.matches()) {
                throw new IllegalStateException("No number in " + pickle.getName());
            }
            String id = file.getFileName().toString().replace(".feature", name.group(1));
            int example = examples.merge(id, 1, Integer::sum);
            boolean outline = pickle.getAstNodeIds().size() > 1;
            String query = pickle.getSteps().stream()
                    .filter(step -> step.getText().equals("executing query:"))
                    .map(Features::text)
                    .collect(Collectors.joining());
            if (!NOT_READ_ONLY.matcher(query).find()) {
                scenarios.add(scenario(outline ? id + "#" + example : id, name.group(2), query, pickle));
            }
        }
    }

    private Scenario scenario(String id, String title, String query, Pickle pickle) throws IOException {
        List<String> setup = new ArrayList<>();
        Map<String, Object> parameters = new HashMap<>();
        Optional<Scenario.Expected> expected = Optional.empty();
        for (PickleStep step : pickle.getSteps()) {
            String words = step.getText();
            Matcher graph = NAMED_GRAPH.matcher(words);
            Matcher raised = RAISED.matcher(words);
            if (graph.matches()) {
                Path script = root.resolve("graphs").resolve(graph.group(1)).resolve(graph.group(1) + ".cypher");
                setup.add(Files.readString(script, StandardCharsets.UTF_8));
            } else if (words.equals("having executed:")) {
                setup.add(text(step));
            } else if (words.equals("parameters are:")) {
                table(step).forEach(row -> parameters.put(row.get(0), Notation.parse(row.get(1))));
            } else if (words.startsWith("the result should be")) {
                expected = Optional.of(rows(step));
            } else if (raised.matches()) {
                String phase = raised.group(1).replace(' ', '_').toUpperCase(Locale.ROOT);
                expected = Optional.of(new Scenario.Failure(Scenario.Phase.valueOf(phase)));
            } else if (!List.of("an empty graph", "any graph", "executing query:", "no side effects")
                    .contains(words)) {
                throw new IllegalStateException(id + " has an unknown step: " + words);
            }
        }
        return new Scenario(id, title, setup, parameters, query, expected.orElseThrow());
    }

    private static Scenario.Rows rows(PickleStep step) {
        if (step.getText().endsWith("empty")) {
            return new Scenario.Rows(List.of(), List.of(), false, false);
        }
        List<List<String>> table = table(step);
        return new Scenario.Rows(
                table.get(0),
                table.stream()
                        .skip(1)
                        .map(row -> row.stream().map(Notation::parse).toList())
                        .toList(),
                step.getText().contains(", in order"),
                step.getText().contains("ignoring element order for lists"));
    }

    private static String text(PickleStep step) {
        return step.getArgument().orElseThrow().getDocString().orElseThrow().getContent();
    }

    private static List<List<String>> table(PickleStep step) {
        return step.getArgument().orElseThrow().getDataTable().orElseThrow().getRows().stream()
                .map(row ->
                        row.getCells().stream().map(PickleTableCell::getValue).toList())
                .toList();
    }
}
