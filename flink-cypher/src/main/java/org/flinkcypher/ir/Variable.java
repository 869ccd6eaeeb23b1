package org.flinkcypher.ir;

import java.io.Serializable;

/** A value that rows carry. Its id is unique in the query; its name is for people, and empty where it has none. */
public record Variable(int id, String name, Type type) implements Serializable {
    /** Cheap, since plans are made of sets of variables, and the same in every JVM. */
    @Override
    public int hashCode() {
        return id;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Variable that && id == that.id && name.equals(that.name) && type.equals(that.type);
    }
}
