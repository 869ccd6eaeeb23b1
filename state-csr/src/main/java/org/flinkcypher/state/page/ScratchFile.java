package org.flinkcypher.state.page;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.flinkcypher.state.cache.PageStore;
import org.flinkcypher.state.cache.StoredPage;
import org.flinkcypher.state.column.Shards;
import org.jspecify.annotations.Nullable;

/**
 * Pages in a temporary file, which is made when the first one is written and does not outlive the process. Each lies in a slot
 * whose size is a power of two, and freed slots are used again. Nothing is ever restored, so it keeps no headers.
 */
final class ScratchFile implements PageStore {
    private static final Shards SHARDS = new Shards(16);

    private record Slot(long offset, int length) {}

    private final Path folder;
    private final Map<String, List<Slot>> pages = new HashMap<>();
    private final Map<Long, Deque<Long>> freeBySize = new HashMap<>();
    private @Nullable FileChannel file;
    private long end;

    ScratchFile(Path folder) {
        this.folder = folder;
    }

    @Override
    public Shards shards() {
        return SHARDS;
    }

    @Override
    public boolean keepsObjects() {
        return false;
    }

    @Override
    public void writePage(int shard, String key, StoredPage base) {
        deletePage(shard, key);
        appendDelta(shard, key, base);
    }

    @Override
    public void appendDelta(int shard, String key, StoredPage delta) {
        ByteBuffer bytes = ByteBuffer.wrap(delta.bytes());
        Long free = freeSlots(bytes.capacity()).poll();
        long offset = free == null ? end : free;
        end = Math.max(end, offset + slotSize(bytes.capacity()));
        try {
            while (bytes.hasRemaining()) {
                file().write(bytes, offset + bytes.position());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        pages.computeIfAbsent(key, unused -> new ArrayList<>()).add(new Slot(offset, bytes.capacity()));
    }

    @Override
    public List<StoredPage> readPage(int shard, String key) {
        List<StoredPage> parts = new ArrayList<>();
        try {
            for (Slot slot : Objects.requireNonNull(pages.get(key))) {
                byte[] bytes = new byte[slot.length()];
                Channels.newInputStream(file().position(slot.offset())).readNBytes(bytes, 0, bytes.length);
                parts.add(new StoredPage.Bytes(bytes));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return parts;
    }

    @Override
    public void deletePage(int shard, String key) {
        for (Slot slot : Objects.requireNonNullElse(pages.remove(key), List.<Slot>of())) {
            freeSlots(slot.length()).add(slot.offset());
        }
    }

    @Override
    public void writeHeader(int shard, String key, long[] header) {}

    @Override
    public void deleteHeader(int shard, String key) {}

    @Override
    public Map<String, long[]> readHeaders(int shard) {
        return Map.of();
    }

    void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Deque<Long> freeSlots(int length) {
        return freeBySize.computeIfAbsent(slotSize(length), unused -> new ArrayDeque<>());
    }

    private static long slotSize(int length) {
        return Long.highestOneBit(length) * 2;
    }

    private FileChannel file() throws IOException {
        if (file == null) {
            file = FileChannel.open(
                    Files.createTempFile(folder, "flink-cypher", ".pages"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        return file;
    }
}
