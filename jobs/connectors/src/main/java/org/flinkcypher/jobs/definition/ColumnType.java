package org.flinkcypher.jobs.definition;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.flinkcypher.ir.Type;

/** The type of a column's values: a scalar, or a list of one. */
public record ColumnType(Scalar scalar, boolean list) implements Serializable {

    public enum Scalar {
        STRING(Type.STRING, "text", "char"),
        INTEGER(Type.INTEGER, "int", "long", "short", "byte", "bigint"),
        FLOAT(Type.FLOAT, "double"),
        DECIMAL(Type.DECIMAL, "numeric"),
        /** Whole numbers as integers, and others as floats. */
        NUMBER(Type.NUMBER),
        BOOLEAN(Type.BOOLEAN, "bool"),
        DATE(Type.TEMPORAL),
        DATETIME(Type.TEMPORAL, "timestamp"),
        LOCALDATETIME(Type.TEMPORAL),
        TIME(Type.TEMPORAL),
        LOCALTIME(Type.TEMPORAL),
        DURATION(Type.TEMPORAL);

        @SuppressWarnings("ImmutableEnumChecker") // A record of immutable parts.
        private final Type type;

        private final String synonyms;

        Scalar(Type type, String... synonyms) {
            this.type = type;
            this.synonyms = String.join(" ", synonyms);
        }

        private boolean isCalled(String name) {
            return toString().equals(name)
                    || (!name.isEmpty() && Arrays.asList(synonyms.split(" ")).contains(name));
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static ColumnType of(Scalar scalar) {
        return new ColumnType(scalar, false);
    }

    /** Reads {@code integer}, {@code list<integer>} or {@code integer[]}, in any case. */
    public static Optional<ColumnType> parse(String text) {
        String name = text.toLowerCase(Locale.ROOT).replace(" ", "");
        String item = name.replaceFirst("^list<(.*)>$|^(.*)\\[]$", "$1$2");
        return Arrays.stream(Scalar.values())
                .filter(scalar -> scalar.isCalled(item))
                .findFirst()
                .map(scalar -> new ColumnType(scalar, !item.equals(name)));
    }

    public static List<String> scalarNames() {
        return Arrays.stream(Scalar.values()).map(Scalar::toString).toList();
    }

    public boolean holdsDecimals() {
        return scalar == Scalar.DECIMAL;
    }

    public Type type() {
        return list ? Type.listOf(scalar.type) : scalar.type;
    }

    @Override
    public String toString() {
        return list ? "list<" + scalar + ">" : scalar.toString();
    }
}
