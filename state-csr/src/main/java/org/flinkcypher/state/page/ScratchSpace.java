package org.flinkcypher.state.page;

import java.nio.file.Path;
import org.flinkcypher.state.cache.CacheBudget;
import org.flinkcypher.state.column.ObjectCodec;

/** State that no checkpoint holds. It shares the JVM's memory budget, pages into a temporary file, and takes any key. */
public final class ScratchSpace extends StateSpace implements AutoCloseable {
    private final ScratchFile file;

    public ScratchSpace(Path folder, ObjectCodec values) {
        this(folder, values, CacheBudget.shared());
    }

    public ScratchSpace(Path folder, ObjectCodec values, CacheBudget budget) {
        this(new ScratchFile(folder), values, budget);
    }

    private ScratchSpace(ScratchFile file, ObjectCodec values, CacheBudget budget) {
        super(file, values, budget);
        this.file = file;
    }

    /** Call it once, last. */
    @Override
    public void close() {
        releaseCache();
        file.close();
    }
}
