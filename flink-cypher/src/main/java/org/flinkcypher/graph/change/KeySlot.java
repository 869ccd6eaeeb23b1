package org.flinkcypher.graph.change;

import java.util.List;
import org.flinkcypher.graph.Ids;
import org.jspecify.annotations.Nullable;

/** Where a source puts one key of the row under way: the element's own, or that of a relationship's start or end. */
public final class KeySlot {
    private final Ids ids;
    private final boolean keepsKey;
    long id;
    long check;

    @Nullable
    Object key;

    KeySlot(Ids ids, boolean keepsKey) {
        this.ids = ids;
        this.keepsKey = keepsKey;
    }

    public void set(long value) {
        id = ids.id(value);
        check = ids.check();
        if (keepsKey) {
            key = value;
        }
    }

    public void set(long first, long second) {
        id = ids.id(first, second);
        check = ids.check();
        if (keepsKey) {
            key = List.of(first, second);
        }
    }

    /** An integer, a text, or a list of them without nulls. */
    public void set(Object value) {
        id = ids.id(value);
        check = ids.check();
        if (keepsKey) {
            key = Ids.canonical(value);
        }
    }

    /** The same, but an implied node shows the key as it is given, which must be one way for each key. */
    public void setAsWritten(Object value) {
        set(value);
        key = value;
    }

    /**
     * An id that was made earlier, with its check, or 0 where that is unknown. The key of an implied endpoint must be
     * given to {@link #set} instead.
     */
    public void setId(long value, long itsCheck) {
        id = value;
        check = itsCheck;
    }
}
