package org.flinkcypher.graph.change;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import java.io.Serializable;
import java.util.Set;

/** Which properties of a table are decimals. It is asked only to migrate format 1, since it may have to ask a server. */
public interface DecimalProperties extends Serializable {
    DecimalProperties NONE = Set::of;

    Set<String> names();

    default DecimalProperties and(Set<String> more) {
        Set<String> known = ImmutableSet.copyOf(more);
        return () -> Sets.union(names(), known);
    }
}
