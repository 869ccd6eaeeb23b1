package org.flinkcypher.differential;

import static org.assertj.core.api.Assertions.fail;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flinkcypher.testing.Scenario;

/** Runs many scenarios, and reports the failing ones with the shortest queries. */
final class Faults {
    private static final int SHOWN = 40;

    private Faults() {}

    static void requireNone(Stream<Scenario> scenarios) {
        List<String> faults = scenarios.flatMap(scenario -> Engines.fault(scenario).stream()).toList();
        if (!faults.isEmpty()) {
            fail(faults.size() + " scenarios fail.\n\n"
                    + faults.stream()
                            .sorted(Comparator.comparingInt(fault -> fault.indexOf('\n')))
                            .limit(SHOWN)
                            .collect(Collectors.joining("\n\n")));
        }
    }
}
