package org.flinkcypher.differential;

import static org.assertj.core.api.Assertions.fail;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flinkcypher.testing.Scenario;

/** Runs many scenarios, and reports the failing ones with the shortest queries. */
final class Faults {
    private static final int SHOWN = 10;
    private static final int COMPANIONS = 2;

    private Faults() {}

    /** Every third scenario runs together with the queries just before it. */
    static List<String> find(Stream<Scenario> scenarios) {
        List<String> faults = new ArrayList<>();
        List<String> recent = new ArrayList<>();
        scenarios.forEachOrdered(scenario -> {
            boolean together = recent.size() == COMPANIONS;
            List<String> companions =
                    together ? recent.stream().filter(scenario::neverFails).toList() : List.of();
            Engines.fault(scenario, companions).ifPresent(faults::add);
            recent.add(scenario.query());
            if (together) {
                recent.clear();
            }
        });
        return faults;
    }

    static void requireNone(Stream<Scenario> scenarios) {
        List<String> faults = find(scenarios);
        if (!faults.isEmpty()) {
            fail(faults.size() + " scenarios fail.\n\n"
                    + faults.stream()
                            .sorted(Comparator.comparingInt(fault -> fault.indexOf('\n')))
                            .limit(SHOWN)
                            .collect(Collectors.joining("\n\n")));
        }
    }
}
