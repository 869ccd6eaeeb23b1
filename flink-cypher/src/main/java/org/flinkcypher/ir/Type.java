package org.flinkcypher.ir;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a value before the query runs. Every type includes null. A type is a guarantee, never a guess: the
 * planner keeps a {@link #NODE} as a bare id.
 */
public record Type(Kind kind, @Nullable Type element) implements Serializable {
    public static final Type ANY = new Type(Kind.ANY, null);
    public static final Type NULL = new Type(Kind.NULL, null);
    public static final Type STORED = new Type(Kind.STORED, null);
    public static final Type BOOLEAN = new Type(Kind.BOOLEAN, null);
    public static final Type INTEGER = new Type(Kind.INTEGER, null);
    public static final Type FLOAT = new Type(Kind.FLOAT, null);
    public static final Type DECIMAL = new Type(Kind.DECIMAL, null);
    public static final Type NUMBER = new Type(Kind.NUMBER, null);
    public static final Type STRING = new Type(Kind.STRING, null);
    public static final Type TEMPORAL = new Type(Kind.TEMPORAL, null);
    public static final Type MAP = new Type(Kind.MAP, null);
    public static final Type NODE = new Type(Kind.NODE, null);
    public static final Type RELATIONSHIP = new Type(Kind.RELATIONSHIP, null);
    public static final Type PATH = new Type(Kind.PATH, null);

    private static final int MOST_NESTED_LISTS = 8;

    public enum Kind {
        ANY,
        NULL,
        /** Any value with no node, relationship or path inside, such as a property or a parameter. */
        STORED,
        BOOLEAN,
        INTEGER,
        FLOAT,
        /** A number that is best held as a decimal. It may be of another kind: the sum of no decimals is the integer 0. */
        DECIMAL,
        NUMBER,
        STRING,
        /** A date, a time or a duration. */
        TEMPORAL,
        LIST,
        MAP,
        NODE,
        RELATIONSHIP,
        PATH
    }

    /** Forgets what lies deeper than a few lists, so that a type stays small however its value was built. */
    public static Type listOf(Type element) {
        int depth = 1;
        for (Type inner = element.element(); inner != null; inner = inner.element()) {
            depth++;
        }
        return new Type(Kind.LIST, depth <= MOST_NESTED_LISTS ? element : element.mayHoldEntity() ? ANY : STORED);
    }

    /** The type of an item, where a value of this type is read as a list. */
    public Type item() {
        if (element != null) {
            return element;
        }
        return mayHoldEntity() ? ANY : STORED;
    }

    /** The type of a value that has one type or the other. */
    public static Type either(Type a, Type b) {
        if (a.equals(b) || b.kind == Kind.NULL) {
            return a;
        } else if (a.kind == Kind.NULL) {
            return b;
        } else if (a.isNumber() && b.isNumber()) {
            return a.kind == Kind.DECIMAL || b.kind == Kind.DECIMAL ? DECIMAL : NUMBER;
        } else if (a.kind == Kind.LIST && b.kind == Kind.LIST) {
            return listOf(either(a.item(), b.item()));
        }
        return a.mayHoldEntity() || b.mayHoldEntity() ? ANY : STORED;
    }

    public boolean isNumber() {
        return kind == Kind.INTEGER || kind == Kind.FLOAT || kind == Kind.DECIMAL || kind == Kind.NUMBER;
    }

    /** Whether these are decimals, or lists of them. */
    public boolean holdsDecimals() {
        return element != null ? element.holdsDecimals() : kind == Kind.DECIMAL;
    }

    public boolean isEntity() {
        return kind == Kind.NODE || kind == Kind.RELATIONSHIP;
    }

    public boolean mayHoldEntity() {
        return switch (kind) {
            case ANY, MAP, NODE, RELATIONSHIP, PATH -> true;
            case LIST -> element == null || element.mayHoldEntity();
            default -> false;
        };
    }
}
