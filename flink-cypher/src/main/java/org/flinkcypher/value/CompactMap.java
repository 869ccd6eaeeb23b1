package org.flinkcypher.value;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import java.io.Serializable;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An immutable map that shares its keys with all others that have the same. A graph has millions, with a few sets of keys. */
final class CompactMap extends AbstractMap<String, @Nullable Object> implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final Interner<List<String>> KEYS = Interners.newWeakInterner();

    private final transient List<String> keys;
    private final transient @Nullable Object[] values;

    /** @param keys sorted */
    CompactMap(String[] keys, @Nullable Object[] values) {
        this.keys = KEYS.intern(Arrays.asList(keys));
        this.values = values;
    }

    List<String> keys() {
        return keys;
    }

    @Nullable
    Object valueAt(int place) {
        return values[place];
    }

    @Override
    public int size() {
        return values.length;
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return placeOf(key) >= 0;
    }

    @Override
    public @Nullable Object get(@Nullable Object key) {
        int place = placeOf(key);
        return place < 0 ? null : values[place];
    }

    /** Unlike the inherited one, it keeps no view. */
    @Override
    public Set<String> keySet() {
        return view(keys);
    }

    @Override
    public Set<Entry<String, @Nullable Object>> entrySet() {
        return view(new AbstractList<Entry<String, @Nullable Object>>() {
            @Override
            public Entry<String, @Nullable Object> get(int place) {
                return new SimpleImmutableEntry<>(keys.get(place), values[place]);
            }

            @Override
            public int size() {
                return values.length;
            }
        });
    }

    private int placeOf(@Nullable Object key) {
        return key instanceof String name ? Collections.binarySearch(keys, name) : -1;
    }

    private static <T> Set<T> view(List<T> distinct) {
        return new AbstractSet<>() {
            @Override
            public Iterator<T> iterator() {
                return distinct.iterator();
            }

            @Override
            public int size() {
                return distinct.size();
            }
        };
    }

    private Object writeReplace() {
        return new LinkedHashMap<>(this);
    }
}
