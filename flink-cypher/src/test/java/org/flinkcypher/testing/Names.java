package org.flinkcypher.testing;

import java.util.ArrayList;
import java.util.List;

/** The variables in scope at some point of a random query. */
final class Names {
    /** Any of them may be null. */
    enum Sort {
        NODE,
        RELATIONSHIP,
        INTEGER,
        BOOLEAN,
        PATH,
        NODES,
        RELATIONSHIPS,
        INTEGERS
    }

    /** @param settled false for a list whose order the query leaves open, so that no answer may depend on it */
    record Name(String text, Sort sort, boolean settled) {
        @Override
        public String toString() {
            return text;
        }
    }

    private final List<Name> names = new ArrayList<>();
    private final int[] counter;

    /** How many of the first names are an enclosing query's, which no {@code WITH} drops or may name again. */
    private int outer;

    Names() {
        this(new int[1]);
    }

    private Names(int[] counter) {
        this.counter = counter;
    }

    Names empty() {
        return new Names(counter);
    }

    Names nested() {
        Names nested = empty();
        nested.names.addAll(names);
        nested.outer = names.size();
        return nested;
    }

    static Names importing(Names from, List<Name> imported) {
        Names names = from.empty();
        names.names.addAll(imported);
        return names.nested();
    }

    Name fresh(Sort sort, boolean settled) {
        return new Name("nrxbpmqk".substring(sort.ordinal(), sort.ordinal() + 1) + ++counter[0], sort, settled);
    }

    Name declare(Sort sort) {
        return add(fresh(sort, true));
    }

    Name add(Name name) {
        names.add(name);
        return name;
    }

    void replaceOwn(List<Name> kept) {
        names.subList(outer, names.size()).clear();
        names.addAll(kept);
    }

    List<Name> all() {
        return List.copyOf(names);
    }

    List<Name> own() {
        return List.copyOf(names.subList(outer, names.size()));
    }

    List<Name> of(Sort... sorts) {
        return names.stream()
                .filter(name -> List.of(sorts).contains(name.sort()))
                .toList();
    }
}
