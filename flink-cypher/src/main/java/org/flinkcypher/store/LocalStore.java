package org.flinkcypher.store;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.Omission;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.TableLoaded;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.page.StateSpace;

/** The store of a batch job without Flink. Several threads may feed it. */
public final class LocalStore {
    private static final Shards SHARDS = new Shards(1);

    private final GraphStore store;
    private final List<Router> routers = new ArrayList<>();
    private final List<String> omissions = new ArrayList<>();

    public LocalStore(StoreSpec spec, Consumer<ChangeBatch> out) {
        Storage storage =
                Storage.withShareOfHeap(SHARDS, StateSpace.inMemory(), new MemoryBlobStore(0, SHARDS.count()), 1);
        store = new GraphStore(spec, storage, List.of(), contentsTo(out));
        Router.Output direct = new Router.Output() {
            @Override
            public void toStore(int subtask, StoreMessage message) {
                store.accept(message);
                catchUp();
            }

            @Override
            public void toClock(StoreMessage.Mark mark) {}

            @Override
            public void warn(Omission omission) {
                omissions.add(omission.warning());
            }
        };
        for (int source = 0; source < spec.sources().size(); source++) {
            StoreMessage.Reader reader = new StoreMessage.Reader(source, 0, 1);
            routers.add(new Router(spec, reader, SHARDS, 1, System::currentTimeMillis, direct));
        }
    }

    /** The output of a store whose tables pass on all their columns. */
    public static GraphStore.Output contentsTo(Consumer<ChangeBatch> out) {
        return new GraphStore.Output() {
            @Override
            public void changes(long snapshot, int table, Batch rows) {
                out.accept(new ChangeBatch(table, rows, ChangeBatch.NO_CLAIMS));
            }

            @Override
            public void endTable(int table) {}

            @Override
            public void closeThrough(long snapshot) {}
        };
    }

    /** Takes a message of a source. That it has loaded a table counts for nothing, since its threads are not told apart. */
    public synchronized void accept(int source, SourceMessage message) {
        if (!(message instanceof TableLoaded)) {
            routers.get(source).accept(message);
        }
    }

    public synchronized void endSource(int source) {
        routers.get(source).end();
    }

    /** Returns the warning of each {@link Omission}. */
    public synchronized List<String> end() {
        store.end();
        catchUp();
        return omissions;
    }

    private void catchUp() {
        while (store.hasWork()) {
            store.step(Snapshots.NEVER);
        }
    }
}
