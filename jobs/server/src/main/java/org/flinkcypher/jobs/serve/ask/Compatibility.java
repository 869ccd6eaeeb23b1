package org.flinkcypher.jobs.serve.ask;

/** How the server names itself to Neo4j's tools, which look for certain words and numbers. */
public final class Compatibility {
    public static final String DATABASE = "neo4j";

    /** Of the Neo4j release whose Cypher is followed. */
    static final String VERSION = "5.26.0";

    static final String KERNEL = "Neo4j Kernel compatible (Flink Cypher)";

    /** The Java driver refuses any that starts otherwise. */
    public static final String AGENT = "Neo4j/" + VERSION + "-compatible-flink-cypher";

    private Compatibility() {}
}
