package org.flinkcypher.ir;

import java.io.Serializable;

/** A value that rows carry. Its id is unique in the query; its name is for people, and empty where it has none. */
public record Variable(int id, String name, Type type) implements Serializable {}
