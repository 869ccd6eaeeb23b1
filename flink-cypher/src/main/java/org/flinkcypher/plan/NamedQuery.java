package org.flinkcypher.plan;

import java.io.Serializable;

/** A query's text, and the name that its answer and its errors go by. */
public record NamedQuery(String name, String text) implements Serializable {}
