package org.flinkcypher.dataflow;

/** What a host may add to the running of a stage.  */
public interface Supervisor {
    Supervisor NONE = new Supervisor() {};

    /** Throws to stop the query. */
    default void checkCancelled() {}

    /** The index that {@link Step#shared()} describes. */
    default Object sharedIndex(int step) {
        throw new IllegalStateException("Only a resident graph has shared indexes");
    }

    /** Called as the thread begins to work for a step; it goes on until the matching {@link #leave()}. Calls nest. */
    default void enter(int step) {}

    default void leave() {}

    default void emitted(int step, int rows) {}

    /** The step has thrown an error in the midst of its work. Its state is unsound, so it must not run again. */
    default void halted(int step) {}

    /** Whether the step had halted, in any subtask, before the state was saved. */
    default boolean wasHalted(int step) {
        return false;
    }
}
