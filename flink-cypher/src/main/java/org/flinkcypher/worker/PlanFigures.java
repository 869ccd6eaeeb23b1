package org.flinkcypher.worker;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.state.page.StateSpace;

/** What one worker has done and keeps for a plan, by step and by query. Any thread may ask. */
public record PlanFigures(Dataflow dataflow, Profile profile, StateSpace state) {
    /** A step that several queries share is among the steps of each. */
    public List<Integer> stepsOf(int query) {
        return dataflow.stepsOf(query).stream().boxed().toList();
    }

    public long millis(List<Integer> steps) {
        return TimeUnit.NANOSECONDS.toMillis(
                steps.stream().mapToLong(profile::nanos).sum());
    }

    public long stateBytes(List<Integer> steps) {
        List<String> prefixes = steps.stream().map(step -> step + "/").toList();
        return state.sizeInBytes(name -> prefixes.stream().anyMatch(name::startsWith));
    }
}
