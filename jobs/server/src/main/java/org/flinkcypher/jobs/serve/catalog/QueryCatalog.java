package org.flinkcypher.jobs.serve.catalog;

import com.google.common.collect.ImmutableSortedMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * All continuous queries at one moment.
 *
 * @param usedTopics all that some query has had, since a topic's first rows show only after a checkpoint
 */
public record QueryCatalog(long revision, SortedMap<String, Definition> queries, Set<String> usedTopics) {
    static final QueryCatalog EMPTY = new QueryCatalog(0, ImmutableSortedMap.of(), Set.of());

    public QueryCatalog with(Definition query) {
        SortedMap<String, Definition> all = new TreeMap<>(queries);
        all.put(query.name(), query);
        Set<String> topics = new TreeSet<>(usedTopics);
        query.topics().forEach(topic -> topics.add(topic.choice().place()));
        return new QueryCatalog(revision + 1, all, topics);
    }

    public QueryCatalog without(String name) {
        SortedMap<String, Definition> all = new TreeMap<>(queries);
        all.remove(name);
        return new QueryCatalog(revision + 1, all, usedTopics);
    }
}
