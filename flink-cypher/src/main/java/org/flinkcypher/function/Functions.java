package org.flinkcypher.function;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every scalar function. Those that read the clock are not here: the binder writes them in terms of its time. */
public final class Functions {
    private static final Map<String, ScalarFunction> BY_NAME = Stream.of(
                    GraphFunctions.all(),
                    ListFunctions.all(),
                    MathFunctions.all(),
                    StringFunctions.all(),
                    Conversions.all(),
                    TemporalFunctions.all(),
                    Chronology.all(),
                    Points.all(),
                    CollectionFunctions.all(),
                    SortFunctions.all(),
                    MapFunctions.all(),
                    TextFunctions.all(),
                    JsonFunctions.all(),
                    EpochFunctions.all(),
                    UserFunctions.all())
            .flatMap(List::stream)
            .collect(Collectors.toUnmodifiableMap(
                    function -> function.name().toLowerCase(Locale.ROOT), function -> function));

    private Functions() {}

    /** Takes the lower-case name with its namespace, such as {@code duration.indays}. */
    public static Optional<ScalarFunction> lookup(String name) {
        return Optional.ofNullable(BY_NAME.get(name));
    }

    public static Collection<ScalarFunction> all() {
        return BY_NAME.values();
    }
}
