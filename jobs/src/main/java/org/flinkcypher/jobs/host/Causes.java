package org.flinkcypher.jobs.host;

import com.google.common.base.Throwables;
import java.util.List;
import org.apache.flink.util.SerializedThrowable;

/** Unwraps the failure of a job. */
public final class Causes {
    private Causes() {}

    /** From the outermost to the root, with the exceptions that Flink has serialized in their own classes again. */
    public static List<Throwable> of(Throwable thrown) {
        return Throwables.getCausalChain(thrown).stream()
                .map(cause -> SerializedThrowable.get(cause, Causes.class.getClassLoader()))
                .flatMap(cause -> Throwables.getCausalChain(cause).stream())
                .toList();
    }
}
