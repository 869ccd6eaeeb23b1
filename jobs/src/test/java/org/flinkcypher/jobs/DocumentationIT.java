package org.flinkcypher.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the {@code console} blocks of the README and the manual from the repository's root. A line that starts with
 * "$ " is a command, which a backslash continues. The lines below it are what it prints, where "..." stands for any
 * lines. The commands of one page share the empty folder {@code $TMPDIR}.
 */
class DocumentationIT {
    private static final Path ROOT = Path.of("..");
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```console\n(.*?)^```");
    private static final Pattern LINK = Pattern.compile("\\]\\((?!\\w+:|#)([^)#\\s]+)[^)\\s]*\\)");

    private record Step(String command, List<String> shown) {}

    /** Any build happens here, and not in the middle of a page. */
    @BeforeAll
    static void startOnce() throws Exception {
        assertThat(Script.run(ROOT, Map.of(), "jobs/bin/flink-cypher --version").output())
                .contains("flink-cypher ");
    }

    static List<Path> pages() throws IOException {
        try (Stream<Path> manual = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(
                            Stream.of(ROOT.resolve("README.md")),
                            manual.filter(page -> page.toString().endsWith(".md"))
                                    .sorted())
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void commandsPrintWhatThePageShows(Path page, @TempDir Path scratch) throws Exception {
        for (Step step : steps(Files.readString(page))) {
            Script run = Script.run(
                    ROOT, Map.of("TMPDIR", scratch.toString(), "XDG_STATE_HOME", scratch.toString()), step.command());
            String printed = run.output()
                    .lines()
                    .map(line -> line.stripTrailing() + "\n")
                    .collect(Collectors.joining());
            String shown = step.shown().stream()
                    .map(line -> line.equals("...") ? "(?s:.*?)" : Pattern.quote(line.stripTrailing() + "\n"))
                    .collect(Collectors.joining());

            assertThat(printed.matches(shown))
                    .withFailMessage(
                            "%s%n$ %s%nshows:%n%s%nbut prints:%n%s",
                            page, step.command(), String.join("\n", step.shown()), printed)
                    .isTrue();
            assertThat(run.status() != 0).as(step.command()).isEqualTo(printed.matches("(?sm).*^error: .*"));
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void linksLeadToFiles(Path page) throws IOException {
        assertThat(LINK.matcher(Files.readString(page)).results().map(link -> page.resolveSibling(link.group(1))))
                .allMatch(Files::exists);
    }

    private static List<Step> steps(String page) {
        List<Step> steps = new ArrayList<>();
        for (Matcher block = BLOCK.matcher(page); block.find(); ) {
            for (Iterator<String> lines = block.group(1).lines().iterator(); lines.hasNext(); ) {
                String line = lines.next();
                if (line.startsWith("$ ")) {
                    StringBuilder command = new StringBuilder(line.substring(2));
                    while (command.toString().endsWith("\\")) {
                        command.append('\n').append(lines.next());
                    }
                    steps.add(new Step(command.toString(), new ArrayList<>()));
                } else {
                    steps.get(steps.size() - 1).shown().add(line);
                }
            }
        }
        return steps;
    }
}
