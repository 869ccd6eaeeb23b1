package org.flinkcypher.jobs.definition;

import java.io.Serializable;

/** One entry under {@code source}. Equal sources are read once, however many tables name them. */
public interface Source extends Serializable {
    /** Names the source in messages and in Flink's state, so it holds no secret and is stable across runs. */
    String name();
}
