package org.flinkcypher.jobs.cli;

import org.flinkcypher.jobs.terminal.Console;
import picocli.CommandLine.Command;

/** One thing that the command line does. What it throws is reported by {@link Failure}. */
@Command(sortOptions = false, sortSynopsis = false, abbreviateSynopsis = true, footerHeading = "%nExamples:%n")
abstract class Verb {
    abstract void run(Console console) throws Exception;
}
