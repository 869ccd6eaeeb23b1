package org.flinkcypher.benchmark.suite;

import com.google.common.math.Quantiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.flinkcypher.benchmark.data.Answer;
import org.flinkcypher.benchmark.data.Cached;
import org.flinkcypher.benchmark.data.Follows;
import org.flinkcypher.benchmark.data.Questions;
import org.flinkcypher.benchmark.data.Resources;
import org.flinkcypher.benchmark.data.Social;
import org.flinkcypher.benchmark.peer.DuckDbPeer;
import org.flinkcypher.benchmark.peer.Neo4jImport;
import org.flinkcypher.benchmark.peer.Neo4jPeer;
import org.flinkcypher.benchmark.process.Launcher;
import org.flinkcypher.benchmark.process.RunFailure;
import org.flinkcypher.benchmark.process.Session;
import org.flinkcypher.benchmark.report.Unit;

/** The engines that stay up between queries, and how a warm query is timed. */
final class Sessions {
    private static final String LADYBUG = "@ladybugdb/core@0.22.0";
    private static final Duration SET_UP_TIME = Duration.ofHours(1);

    private Sessions() {}

    /** A query's parameters, and the answer for them. */
    record Question(Map<String, Object> parameters, Answer answer) {}

    static Session shell(Launcher launcher, Path graph) {
        return new Session(
                Session.Dialect.SHELL, () -> launcher.ours(List.of("shell", "--graph", graph, "--format", "jsonl")));
    }

    static Session duckDb(Launcher launcher, Questions questions) {
        return new Session(
                Session.Dialect.SQL,
                () -> launcher.java(
                        DuckDbPeer.class, questions.folder(), launcher.cores(), String.join(",", questions.tables())));
    }

    /** Installs LadybugDB with npm if the data folder lacks it. */
    static Session ladybug(Bench bench, Follows follows) throws Exception {
        Launcher launcher = bench.launcher();
        Path folder = bench.data().resolve("ladybug");
        if (bench.runs("ladybug")) {
            Cached.make(
                    folder,
                    path -> launcher.withTimeout(SET_UP_TIME)
                            .start("npm", List.of("npm", "install", "--prefix", path, LADYBUG), Map.of())
                            .output());
            Files.writeString(folder.resolve("ladybug.js"), Resources.text("ladybug.js"));
        }
        List<Object> command = List.of(
                "node", folder.resolve("ladybug.js"), follows.folder(), launcher.cores(), launcher.heapMegabytes());
        return new Session(Session.Dialect.CYPHER, () -> launcher.start("ladybug", command, Map.of()));
    }

    /** Imports the graph if it has no Neo4j store yet. */
    static Session neo4j(Launcher launcher, Social social) throws Exception {
        Path home = Cached.make(
                social.folder().resolve("neo4j"),
                path -> launcher.withTimeout(SET_UP_TIME)
                        .java(Neo4jImport.class, social.folder(), path)
                        .output());
        return new Session(Session.Dialect.CYPHER, () -> launcher.java(Neo4jPeer.class, home));
    }

    /** Records the warm time of each selected query in a session, and closes it. */
    static void timeAll(Bench bench, Questions questions, String engine, Session session, UnaryOperator<String> text)
            throws Exception {
        try (session) {
            for (String name : bench.selected(questions.names())) {
                bench.measure(
                        name,
                        engine,
                        Unit.MILLISECONDS,
                        () -> warmMilliseconds(bench, session, text.apply(name), questions.initialAnswer(name)));
            }
        }
    }

    static double warmMilliseconds(Bench bench, Session session, String query, Path answer) throws Exception {
        return warmMilliseconds(bench, session, query, List.of(new Question(Map.of(), Answer.read(answer))));
    }

    /** After a warm-up, the median over several rounds of the mean time of the questions. */
    static double warmMilliseconds(Bench bench, Session session, String query, List<Question> questions)
            throws Exception {
        // The first question may load parts of the graph, which warms no code up.
        session.ask(query, questions.get(0).parameters());
        rounds(session, query, questions, bench.warmSeconds());
        return 1000 * Quantiles.median().compute(rounds(session, query, questions, bench.warmSeconds()));
    }

    /** At least one round, and then more until the time is up. */
    private static List<Double> rounds(Session session, String query, List<Question> questions, double seconds)
            throws Exception {
        List<Double> means = new ArrayList<>();
        double spent = 0;
        while (spent < seconds) {
            double round = 0;
            for (Question question : questions) {
                Session.Reply reply = session.ask(query, question.parameters());
                RunFailure.check(reply.answer(), question.answer(), "for " + question.parameters());
                round += reply.seconds();
            }
            means.add(round / questions.size());
            spent += round;
        }
        return means;
    }
}
