package org.flinkcypher.state.page;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.flinkcypher.state.cache.CacheBudget;
import org.flinkcypher.state.cache.PageCache;
import org.flinkcypher.state.cache.PageStore;
import org.flinkcypher.state.column.ObjectCodec;
import org.flinkcypher.state.csr.Csr;
import org.flinkcypher.state.csr.CsrStorage;
import org.flinkcypher.state.table.ColdRows;
import org.flinkcypher.state.table.RowTable;
import org.jspecify.annotations.Nullable;

/** The state of one subtask: CSRs and tables by name. Asking for a name twice gives the same object. */
public class StateSpace {
    private static final String CSR = "c/";
    private static final String TABLE = "t/";

    private record Backing(PageStore store, ObjectCodec values) {}

    // Concurrent, since a metrics thread reads the sizes.
    private final Map<String, Csr> csrs = new ConcurrentHashMap<>();
    private final Map<String, RowTable> tables = new ConcurrentHashMap<>();

    private final @Nullable Backing backing;
    private final PageCache cache;
    private final Map<String, List<CsrStorage.Header>> unclaimed;

    private final Set<HeapClaim> claims = new HashSet<>();
    private long serial;

    private StateSpace() {
        backing = null;
        cache = PageCache.unbounded();
        unclaimed = new HashMap<>();
    }

    /** State that goes on from what the store holds. Other threads may use the codec. */
    protected StateSpace(PageStore store, ObjectCodec values, CacheBudget budget) {
        backing = new Backing(store, values);
        unclaimed = CsrStorage.readHeaders(store);
        cache = store.keepsObjects()
                ? PageCache.unbounded()
                : new PageCache(budget, store.shards().count());
    }

    /** State that no checkpoint holds. */
    public static StateSpace inMemory() {
        return new StateSpace();
    }

    public Csr csr(String name, int width) {
        return csrs.computeIfAbsent(
                name, unused -> backing == null ? new Csr(width) : open(backing, CSR + name, width, backing.values()));
    }

    /** A table whose cells hold values only. */
    public RowTable table(String name, int keyWidth, int cellCount) {
        return openTable(name, keyWidth, cellCount, null);
    }

    /** A table whose cells may also hold mutable objects, which the given codec encodes. */
    public RowTable table(String name, int keyWidth, int cellCount, ObjectCodec mutableCodec) {
        return openTable(name, keyWidth, cellCount, mutableCodec);
    }

    /** Writes what has changed. Call it before each checkpoint. */
    public void flush() {
        if (backing != null) {
            tables.values().forEach(RowTable::flush);
            csrs.values().forEach(Csr::flush);
            cache.yieldRoom();
        }
    }

    /** Empties every CSR and table, and drops restored ones that nobody has asked for. */
    public void clear() {
        csrs.values().forEach(Csr::clear);
        tables.values().forEach(RowTable::clear);
        dropUnclaimed(name -> true);
    }

    /** Deletes the CSRs, tables and heap claims with some names, restored or not. Whoever holds one must not use it again. */
    public void drop(Predicate<String> named) {
        List.copyOf(csrs.keySet()).stream().filter(named).forEach(this::dropCsr);
        for (String name : List.copyOf(tables.keySet())) {
            if (named.test(name)) {
                Objects.requireNonNull(tables.remove(name)).discard();
            }
        }
        dropUnclaimed(named);
        List.copyOf(claims).stream().filter(claim -> named.test(claim.owner())).forEach(HeapClaim::release);
    }

    void dropCsr(String name) {
        Objects.requireNonNull(csrs.remove(name)).discard();
    }

    /** Whether a CSR of this name is open or was restored. */
    public boolean hasCsr(String name) {
        return csrs.containsKey(name) || unclaimed.containsKey(CSR + name);
    }

    /** Asks for heap for a copy that makes reading quicker and is never evicted, or with a negative number gives it back. */
    public boolean tryClaimForCopy(long bytes) {
        return !cache.isBounded() || cache.tryChargeFilter(bytes);
    }

    long nextSerial() {
        return serial++;
    }

    /** Those that hold any bytes. */
    Set<HeapClaim> claims() {
        return claims;
    }

    PageCache cache() {
        return cache;
    }

    private void dropUnclaimed(Predicate<String> named) {
        for (String stored : List.copyOf(unclaimed.keySet())) {
            if (backing != null && named.test(stored.substring(CSR.length()))) {
                int width = Objects.requireNonNull(unclaimed.get(stored)).get(0).width();
                open(backing, stored, width, backing.values()).discard();
            }
        }
    }

    /** An estimate of the size of all state, in memory or not. Any thread may ask. */
    public long sizeInBytes() {
        return sizeInBytes(name -> true);
    }

    /** The same with the rows that wait on the heap, where those are counted. Only its own thread may ask. */
    public long heldBytes() {
        return sizeInBytes() + cache.waitingBytes();
    }

    /** An estimate of the size of the CSRs and tables with some names. */
    public long sizeInBytes(Predicate<String> named) {
        return csrs.entrySet().stream()
                        .filter(csr -> named.test(csr.getKey()))
                        .mapToLong(csr -> csr.getValue().sizeInBytes())
                        .sum()
                + tables.entrySet().stream()
                        .filter(table -> named.test(table.getKey()))
                        .mapToLong(table -> table.getValue().sizeInBytes())
                        .sum();
    }

    /** Returns this space's share of the cache budget. Call it once, last. */
    protected void releaseCache() {
        cache.close();
    }

    private RowTable openTable(String name, int keyWidth, int cellCount, @Nullable ObjectCodec mutableCodec) {
        return tables.computeIfAbsent(name, unused -> {
            if (backing == null) {
                return new RowTable(keyWidth, cellCount);
            }
            Csr csr =
                    open(backing, TABLE + name, ColdRows.width(keyWidth, cellCount), ColdRows.codec(backing.values()));
            ColdRows cold = new ColdRows(csr, keyWidth, Objects.requireNonNullElse(mutableCodec, backing.values()));
            return new RowTable(keyWidth, cellCount, cache, cold);
        });
    }

    private Csr open(Backing source, String name, int width, ObjectCodec codec) {
        List<CsrStorage.Header> headers = Objects.requireNonNullElse(unclaimed.remove(name), List.of());
        return new Csr(width, cache, new CsrStorage(source.store(), name, width, codec), headers);
    }
}
