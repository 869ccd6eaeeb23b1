package org.flinkcypher.dataflow;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.flinkcypher.state.page.StateSpace;

/** What one subtask of one stage has done and keeps, by step and by query. Any thread may ask. */
public record StageFigures(Dataflow dataflow, int stage, Profile profile, StateSpace state) {
    public List<Integer> steps() {
        return IntStream.range(0, dataflow.steps().size())
                .filter(step -> dataflow.steps().get(step).stage() == stage)
                .boxed()
                .toList();
    }

    /** A step that several queries share is among the steps of each. */
    public List<Integer> stepsOf(int query) {
        return steps().stream().filter(dataflow.stepsOf(query)::get).toList();
    }

    public long millis(List<Integer> steps) {
        return TimeUnit.NANOSECONDS.toMillis(
                steps.stream().mapToLong(profile::nanos).sum());
    }

    public long stateBytes(List<Integer> steps) {
        List<String> prefixes = steps.stream().map(HostedStep::statePrefix).toList();
        return state.sizeInBytes(name -> prefixes.stream().anyMatch(name::startsWith));
    }
}
