package org.flinkcypher.jobs.definition;

/** A kind of source other than files. Kinds are found by {@link java.util.ServiceLoader}. */
public interface SourceKind {
    /** The key that marks a mapping under {@code source} as this kind, such as {@code topic}. */
    String key();

    /** Reads that mapping. */
    Source read(Setting setting);
}
