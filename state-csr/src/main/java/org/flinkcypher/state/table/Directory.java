package org.flinkcypher.state.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds a table's pages by extendible hashing: each shard has an array that the last bits of a hash index. */
final class Directory {
    private static final @Nullable TablePage[] EMPTY = new TablePage[1];

    /** Only hashes that were made to collide need more entries than this for each page. */
    private static final int MAX_ENTRIES_PER_PAGE = 64;

    private static final int MAX_DEPTH = 20;

    private final @Nullable TablePage[][] entries;
    private final int[] counts;

    Directory(int shards) {
        entries = new TablePage[shards][];
        counts = new int[shards];
        Arrays.fill(entries, EMPTY);
    }

    @Nullable
    TablePage find(int shard, long hash) {
        @Nullable TablePage[] pages = entries[shard];
        return pages[(int) hash & (pages.length - 1)];
    }

    List<TablePage> pagesOf(int shard) {
        List<TablePage> found = new ArrayList<>(counts[shard]);
        @Nullable TablePage[] pages = entries[shard];
        for (int entry = 0; entry < pages.length; entry++) {
            TablePage page = pages[entry];
            if (page != null && page.suffix == entry) {
                found.add(page);
            }
        }
        return found;
    }

    /** Adds a page for a hash that has none, and for as many others as it can. */
    TablePage fillGap(int shard, long hash) {
        int depth = 0;
        while (!isGap(entries[shard], depth, suffix(hash, depth))) {
            depth++;
        }
        TablePage page = new TablePage(shard, depth, suffix(hash, depth));
        add(page);
        return page;
    }

    boolean canSplit(TablePage page) {
        return page.depth < MAX_DEPTH
                && 2 << page.depth <= Math.max(entries[page.shard].length, MAX_ENTRIES_PER_PAGE * counts[page.shard]);
    }

    void add(TablePage page) {
        @Nullable TablePage[] pages = counts[page.shard]++ == 0 ? new TablePage[1] : entries[page.shard];
        while (pages.length < 1 << page.depth) {
            pages = Arrays.copyOf(pages, 2 * pages.length);
            System.arraycopy(pages, 0, pages, pages.length / 2, pages.length / 2);
        }
        entries[page.shard] = pages;
        point(page, page);
    }

    void remove(TablePage page) {
        point(page, null);
        if (--counts[page.shard] == 0) {
            entries[page.shard] = EMPTY;
        }
    }

    private void point(TablePage range, @Nullable TablePage target) {
        @Nullable TablePage[] pages = entries[range.shard];
        for (int entry = range.suffix; entry < pages.length; entry += 1 << range.depth) {
            pages[entry] = target;
        }
    }

    private static boolean isGap(@Nullable TablePage[] pages, int depth, int suffix) {
        for (int entry = suffix; entry < pages.length; entry += 1 << depth) {
            if (pages[entry] != null) {
                return false;
            }
        }
        return true;
    }

    private static int suffix(long hash, int depth) {
        return (int) hash & ((1 << depth) - 1);
    }
}
