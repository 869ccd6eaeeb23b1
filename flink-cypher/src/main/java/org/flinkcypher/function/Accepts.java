package org.flinkcypher.function;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import org.flinkcypher.ir.Type;
import org.flinkcypher.value.Decimals;
import org.flinkcypher.value.ValueKind;
import org.jspecify.annotations.Nullable;

/** The values that a function takes in one place. Null is always among them. */
record Accepts(String description, Set<ValueKind> kinds) {
    private static final Set<ValueKind> TEMPORAL_KINDS = EnumSet.range(ValueKind.DATE_TIME, ValueKind.DURATION);

    static final Accepts ANY = new Accepts("any value", EnumSet.allOf(ValueKind.class));
    static final Accepts INTEGER = of("an integer", ValueKind.INTEGER);
    static final Accepts NUMBER = of("a number", ValueKind.INTEGER, ValueKind.FLOAT, ValueKind.DECIMAL);
    static final Accepts STRING = of("a string", ValueKind.STRING);
    static final Accepts BOOLEAN = of("a boolean", ValueKind.BOOLEAN);
    static final Accepts POINT = of("a point", ValueKind.POINT);
    static final Accepts LIST = of("a list", ValueKind.LIST);
    static final Accepts MAP = of("a map", ValueKind.MAP);
    static final Accepts NODE = of("a node", ValueKind.NODE);
    static final Accepts RELATIONSHIP = of("a relationship", ValueKind.RELATIONSHIP);
    static final Accepts PATH = of("a path", ValueKind.PATH);
    static final Accepts ENTITY = of("a node or a relationship", ValueKind.NODE, ValueKind.RELATIONSHIP);
    static final Accepts KEYED = ENTITY.or("a map, a node or a relationship", ValueKind.MAP);
    static final Accepts STRING_OR_LIST = STRING.or("a string or a list", ValueKind.LIST);
    static final Accepts TEMPORAL = new Accepts("a temporal value", TEMPORAL_KINDS);
    static final Accepts INSTANT =
            new Accepts("a date or a time", EnumSet.range(ValueKind.DATE_TIME, ValueKind.LOCAL_TIME));

    static Accepts of(String description, ValueKind first, ValueKind... rest) {
        return new Accepts(description, EnumSet.of(first, rest));
    }

    Accepts or(String description, ValueKind... more) {
        Set<ValueKind> all = EnumSet.copyOf(kinds);
        Collections.addAll(all, more);
        return new Accepts(description, all);
    }

    /** The value as a function sees it, or null if it will not do. A float that stands for an integer loses its fraction. */
    @Nullable
    Object take(Object value) {
        if (kinds.contains(ValueKind.of(value))) {
            return value;
        }
        if (equals(INTEGER) && value instanceof Double number) {
            return number.longValue();
        }
        return kinds.contains(ValueKind.INTEGER) && Decimals.narrowed(value) instanceof Long integer ? integer : null;
    }

    /** Whether some value of the type would do. */
    boolean admits(Type type) {
        return !Collections.disjoint(kinds, kindsOf(type));
    }

    private static Set<ValueKind> kindsOf(Type type) {
        return switch (type.kind()) {
            case ANY, NULL -> ANY.kinds;
            case STORED -> EnumSet.complementOf(EnumSet.of(ValueKind.NODE, ValueKind.RELATIONSHIP, ValueKind.PATH));
            case BOOLEAN -> EnumSet.of(ValueKind.BOOLEAN);
            case INTEGER -> INTEGER.kinds;
            case FLOAT -> EnumSet.of(ValueKind.FLOAT);
            case DECIMAL, NUMBER -> NUMBER.kinds;
            case STRING -> STRING.kinds;
            case TEMPORAL -> TEMPORAL_KINDS;
            case LIST -> LIST.kinds;
            case MAP -> MAP.kinds;
            case NODE -> NODE.kinds;
            case RELATIONSHIP -> RELATIONSHIP.kinds;
            case PATH -> PATH.kinds;
        };
    }
}
