package org.flinkcypher.graph;

import java.io.Serializable;

/** One column that can be read from a table. */
public record Field(Kind kind, String property) implements Serializable {
    public static final Field ID = new Field(Kind.ID, "");
    public static final Field START = new Field(Kind.START, "");
    public static final Field END = new Field(Kind.END, "");
    public static final Field START_KEY = new Field(Kind.START_KEY, "");
    public static final Field END_KEY = new Field(Kind.END_KEY, "");
    public static final Field LABELS = new Field(Kind.LABELS, "");
    public static final Field PROPERTIES = new Field(Kind.PROPERTIES, "");

    public enum Kind {
        /** An integer that no other node, or no other relationship, of any table has. */
        ID,
        /** The id of a relationship's start node, which may be missing. */
        START,
        END,
        /** The key of a start node that is implied: the same value for the same id. */
        START_KEY,
        END_KEY,
        /** Only where rows have their own: a node's sorted list of all its labels, or a relationship's type. */
        LABELS,
        /** Null where the row has none. */
        PROPERTY,
        /** Only in an open table: a map of all the row's properties. */
        PROPERTIES
    }

    public static Field property(String name) {
        return new Field(Kind.PROPERTY, name);
    }
}
