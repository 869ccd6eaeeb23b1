package org.flinkcypher.semantics;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.antlr.v4.runtime.ParserRuleContext;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.QueryException;

/** Says what a function or procedure of Neo4j's world that we lack is for, and what comes nearest to it here. */
final class Missing {
    /** By the start of the name, in lower case and with a bracket after it. The first that fits is taken. */
    private static final ImmutableMap<String, String> ADVICE = ImmutableMap.<String, String>builder()
            .put(
                    "gds.similarity.",
                    "it belongs to Graph Data Science. vector.similarity.cosine() and .euclidean() compare lists of numbers")
            .put(
                    "gds.",
                    "it belongs to Graph Data Science. There are algo.components, apoc.algo.dijkstra and SHORTEST paths")
            .put("db.index.fulltext.", "there are no full-text indexes. Use CONTAINS, =~ or apoc.text.fuzzyMatch()")
            .put("db.index.vector.", "there are no vector indexes. Order by vector.similarity.cosine() with a LIMIT")
            .put(
                    "db.schema.",
                    "the schema command describes the graph, as do db.labels, db.relationshipTypes and db.propertyKeys")
            .put("apoc.meta.", "the schema command describes the graph, and valueType() a value")
            .put(
                    "apoc.path.",
                    "write a quantified path pattern, such as (a)-[:T]->{1,3}(b), with DISTINCT for its ends")
            .put(
                    "apoc.neighbors.",
                    "write a quantified path pattern, such as (a)-[:T]->{1,3}(b), with DISTINCT for its ends")
            .put("apoc.node.degree", "write COUNT { (n)--() }")
            .put("apoc.agg.", "apply a function of lists to collect(), or use percentileCont()")
            .put("apoc.load.", "name the source in the graph definition")
            .put("apoc.export.", "--format and --out write results to files")
            .put("apoc.cypher.", "a query's text is fixed when it starts. Use CALL { }")
            .put("apoc.when", "write WHEN ... THEN ... ELSE")
            .put("apoc.case", "write WHEN ... THEN ... ELSE")
            .putAll(Maps.toMap(
                    List.of("db.create", "apoc.create.", "apoc.merge.", "apoc.refactor.", "apoc.periodic.", "apoc.do."),
                    unused -> "it writes, and the graph changes only through its streams"))
            .put("vector", "there is no VECTOR type. vector.similarity.cosine() and .euclidean() take lists of numbers")
            .putAll(Maps.toMap(
                    List.of("uuid(", "uuid."),
                    unused -> "there is no UUID type. A UUID is a string, as randomUUID() gives it"))
            .putAll(Maps.toMap(
                    List.of("file(", "linenumber("),
                    unused -> "it belongs to LOAD CSV. Name the file in the graph definition"))
            .putAll(Maps.toMap(
                    List.of("graph.", "db.namefromelementid(", "dbms.", "abac."),
                    unused -> "a job reads one graph, and has no databases or users"))
            .putAll(
                    Maps.toMap(
                            List.of("genai.", "ai."),
                            unused ->
                                    "a query calls no outside service. Store embeddings as lists, for vector.similarity.cosine()"))
            .put("drasi.true", "write HELD FOR and a duration after the match")
            .buildOrThrow();

    private Missing() {}

    static Optional<QueryException> refusal(String name, ParserRuleContext place) {
        return ADVICE.entrySet().stream()
                .filter(entry -> (name.toLowerCase(Locale.ROOT) + "(").startsWith(entry.getKey()))
                .findFirst()
                .map(entry -> Faults.at(
                        ErrorCode.NOT_SUPPORTED,
                        place,
                        Faults.quoted(name) + " is not supported: " + entry.getValue()));
    }
}
