package org.flinkcypher.graph;

import java.io.Serializable;
import org.flinkcypher.ir.Type;
import org.jspecify.annotations.Nullable;

/**
 * Says why a property is text that its user may well take for something else.
 *
 * @param property null for every property of the table that is not known to be of another type
 * @param resembles {@link Type#NUMBER} or {@link Type#TEMPORAL}
 * @param reason whole sentences, with what to do about it
 */
public record TextHint(String table, @Nullable String property, Type resembles, String reason)
        implements Serializable {}
