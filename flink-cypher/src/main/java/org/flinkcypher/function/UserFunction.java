package org.flinkcypher.function;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A scalar function of your own. Name the class in {@code META-INF/services/org.flinkcypher.function.UserFunction}, in a jar that
 * the client and the TaskManagers load together with this library.
 *
 * <p>Several threads call it. It must always give the same result for the same arguments, since a continuous query takes a row back
 * by computing it again.
 */
public interface UserFunction {
    /** With a namespace, such as {@code acme.iban.isValid}. Case does not matter in a query. */
    String name();

    int arguments();

    /**
     * Takes and gives null, {@code Boolean}, {@code Long}, {@code Double}, {@code BigDecimal}, {@code String}, the types of
     * {@code java.time} that Cypher has, durations, points, and lists and maps of these. It can also take nodes, relationships and
     * paths. An exception is an error of the row.
     */
    @Nullable
    Object apply(List<@Nullable Object> arguments);
}
