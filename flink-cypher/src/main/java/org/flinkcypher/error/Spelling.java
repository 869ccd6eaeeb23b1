package org.flinkcypher.error;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a misspelt name may have meant. */
public final class Spelling {
    private static final int MOST_EDITS = 3;

    private Spelling() {}

    /** The known name with the fewest edits, ignoring case, if it is near enough to suggest. */
    public static Optional<String> nearest(String name, Collection<String> known) {
        int allowed = Math.min(MOST_EDITS, name.length() < 4 ? name.length() / 3 : name.length() / 4 + 1);
        LevenshteinDistance distance = new LevenshteinDistance(allowed);
        String nearest = null;
        int fewest = allowed + 1;
        for (String candidate : new TreeSet<>(known)) {
            int edits = distance.apply(name.toLowerCase(Locale.ROOT), candidate.toLowerCase(Locale.ROOT));
            if (edits >= 0 && edits < fewest) {
                nearest = candidate;
                fewest = edits;
            }
        }
        return Optional.ofNullable(nearest);
    }
}
