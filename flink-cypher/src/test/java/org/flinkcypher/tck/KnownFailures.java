package org.flinkcypher.tck;

import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.stream.Collectors;
import org.flinkcypher.plan.PlanOptions.Mode;

/** The checked-in list of scenarios that do not pass. */
final class KnownFailures {
    private KnownFailures() {}

    static Set<String> in(Mode mode) throws IOException {
        return Resources.readLines(Resources.getResource(KnownFailures.class, "failing.txt"), StandardCharsets.UTF_8)
                .stream()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split(" +", 3))
                .filter(fields -> fields[1].equals("both") || fields[1].equalsIgnoreCase(mode.name()))
                .map(fields -> fields[0])
                .collect(Collectors.toSet());
    }
}
