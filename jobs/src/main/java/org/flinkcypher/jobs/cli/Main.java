package org.flinkcypher.jobs.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Objects;
import org.flinkcypher.jobs.host.JobHost;
import org.flinkcypher.jobs.terminal.Console;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point of the launcher and of the job jar. */
@Command(
        name = "flink-cypher",
        description = "Answers Cypher queries over graphs in files and streams, once or continuously, on Apache Flink.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            QueryVerb.class,
            WatchVerb.class,
            ExplainVerb.class,
            SnapshotVerb.class,
            SchemaVerb.class,
            InitVerb.class,
            ShellVerb.class,
            ServeVerb.class,
            CompletionVerb.class,
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  flink-cypher query --graph graph.yaml 'MATCH (a)-->(b) RETURN count(*)'",
            "  flink-cypher watch --graph graph.yaml --every 1m -f rings.cypher",
            "  flink-cypher shell --graph export.jsonl",
            "  flink-cypher serve --demo",
            "  flink-cypher watch --help",
            "",
            "Exit status: 0; 2 for a wrong call, query or definition; 1 for a failure while running."
        })
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            order = 100,
            description = "Show this help.")
    boolean help;

    @Option(
            names = "--debug",
            scope = ScopeType.INHERIT,
            order = 99,
            description = "Show the stack trace of a failure.")
    boolean debug;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    private Main() {}

    public static void main(String[] arguments) {
        Console console = Console.ofProcess();
        if (JobHost.isInJobManager()) {
            new Main().runOrThrow(console, arguments);
            return;
        }
        // Standard output carries results only, whatever a library prints.
        PrintStream stdout = System.out;
        System.setOut(System.err);
        int status;
        try {
            status = run(console, arguments);
        } catch (OutOfMemoryError whileReporting) {
            // Flink's threads would keep the process alive.
            status = Failure.WHILE_RUNNING;
        }

        System.setOut(stdout);
        if (status != Failure.NONE || !JobHost.isUnderFlinkClient()) {
            System.exit(status);
        }
    }

    /** Runs one command and returns its exit status. Interrupting the thread is Ctrl-C. */
    public static int run(Console console, String... arguments) {
        Main main = new Main();
        try {
            return main.execute(console, arguments);
        } catch (Exception | VirtualMachineError | LinkageError thrown) {
            console.endProgress();
            return Failure.of(thrown).report(console, main.debug);
        } finally {
            console.endProgress();
        }
    }

    private void runOrThrow(Console console, String[] arguments) {
        int status;
        try {
            status = execute(console, arguments);
        } catch (Exception e) {
            throw new IllegalStateException(Failure.of(e).message(), e);
        }
        if (status != Failure.NONE) {
            throw new IllegalArgumentException("The arguments are wrong: see the JobManager's standard error");
        }
    }

    private int execute(Console console, String[] arguments) throws Exception {
        CommandLine root = new CommandLine(this)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(26);
        List<CommandLine> commands;
        try {
            commands = root.parseArgs(arguments).asCommandLineList();
        } catch (ParameterException e) {
            return reportWrongCall(console, e);
        }
        CommandLine command = commands.get(commands.size() - 1);
        if (help) {
            console.print(command.getUsageMessage(Ansi.OFF));
        } else if (version) {
            printVersion(console);
        } else if (command.getCommand() instanceof Verb verb) {
            verb.run(console);
        } else {
            console.tell(root.getUsageMessage(Ansi.OFF).stripTrailing());
            return Failure.WRONG_CALL;
        }
        return Failure.NONE;
    }

    private static void printVersion(Console console) throws IOException {
        console.print("flink-cypher "
                + Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(not packaged)"));
    }

    private static int reportWrongCall(Console console, ParameterException wrong) {
        console.tell("error: " + wrong.getMessage());
        if (wrong instanceof UnmatchedArgumentException unmatched
                && !unmatched.getSuggestions().isEmpty()) {
            console.tell("Did you mean " + unmatched.getSuggestions().get(0) + "?");
        } else if (wrong instanceof UnmatchedArgumentException unmatched && !unmatched.isUnknownOption()) {
            console.tell("A query is one argument: put it in single quotes.");
        }
        console.tell("See " + wrong.getCommandLine().getCommandSpec().qualifiedName() + " --help.");
        return Failure.WRONG_CALL;
    }
}
