package org.flinkcypher.state.flink;

import java.io.IOException;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.base.TypeSerializerSingleton;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.flinkcypher.state.cache.StoredPage;

/** Writes a page as its length and its bytes, which carry their own version. Savepoints name this class. */
public final class StoredPageSerializer extends TypeSerializerSingleton<StoredPage> {
    private static final long serialVersionUID = 1;

    @Override
    public boolean isImmutableType() {
        return true;
    }

    @Override
    public StoredPage createInstance() {
        return new StoredPage.Bytes(new byte[0]);
    }

    @Override
    public StoredPage copy(StoredPage from) {
        return from;
    }

    @Override
    public StoredPage copy(StoredPage from, StoredPage reuse) {
        return from;
    }

    @Override
    public void copy(DataInputView source, DataOutputView target) throws IOException {
        serialize(deserialize(source), target);
    }

    @Override
    public int getLength() {
        return -1;
    }

    @Override
    public void serialize(StoredPage page, DataOutputView target) throws IOException {
        byte[] bytes = page.bytes();
        target.writeInt(bytes.length);
        target.write(bytes);
    }

    @Override
    public StoredPage deserialize(DataInputView source) throws IOException {
        byte[] bytes = new byte[source.readInt()];
        source.readFully(bytes);
        return new StoredPage.Bytes(bytes);
    }

    @Override
    public StoredPage deserialize(StoredPage reuse, DataInputView source) throws IOException {
        return deserialize(source);
    }

    @Override
    public TypeSerializerSnapshot<StoredPage> snapshotConfiguration() {
        return new Snapshot();
    }

    /** What a savepoint records of the serializer. */
    public static final class Snapshot extends SimpleTypeSerializerSnapshot<StoredPage> {
        public Snapshot() {
            super(StoredPageSerializer::new);
        }
    }
}
