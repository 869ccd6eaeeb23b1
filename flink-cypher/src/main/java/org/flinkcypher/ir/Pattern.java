package org.flinkcypher.ir;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One path of a {@code MATCH}: hop {@code i} lies between nodes {@code i} and {@code i + 1}. Every element has a
 * variable, named or not. One that an earlier clause or element has bound must match again; its type may then be
 * {@link Type#ANY}. Inline properties and conditions are part of {@link Clause.Match#where()}.
 *
 * @param scope where several clauses have become one, tells their patterns apart: those of one share no relationship
 */
public record Pattern(@Nullable Variable path, Selector selector, List<Node> nodes, List<Hop> hops, int scope)
        implements Serializable {
    public Pattern(@Nullable Variable path, Selector selector, List<Node> nodes, List<Hop> hops) {
        this(path, selector, nodes, hops, 0);
    }

    /** A node alone. */
    public static Pattern of(Node node) {
        return new Pattern(null, Selector.ALL, List.of(node), List.of());
    }

    public boolean isOneVariableLength() {
        return hops.size() == 1 && hops.get(0).length() != null;
    }

    public Pattern inScope(int other) {
        return new Pattern(path, selector, nodes, hops, other);
    }

    /** The variables of the nodes, the hops and the path. */
    public List<Variable> variables() {
        List<Variable> variables = new ArrayList<>();
        nodes.forEach(node -> variables.add(node.variable()));
        hops.forEach(hop -> variables.add(hop.variable()));
        if (path != null) {
            variables.add(path);
        }
        return variables;
    }

    public enum Selector {
        ALL,
        SHORTEST,
        ALL_SHORTEST
    }

    public enum Direction {
        OUT,
        IN,
        BOTH;

        public Direction reversed() {
            return switch (this) {
                case OUT -> IN;
                case IN -> OUT;
                case BOTH -> BOTH;
            };
        }
    }

    public record Node(Variable variable, LabelTest labels) implements Serializable {}

    /** With a length, the variable is the list of relationships, and inline properties become an {@code all()}. */
    public record Hop(
            Variable variable,
            LabelTest types,
            Direction direction,
            @Nullable Length length) implements Serializable {}

    public record Length(int min, int max) implements Serializable {
        public static final int UNBOUNDED = Integer.MAX_VALUE;

        /** Up to this bound a length is followed hop by hop, each of which is a shuffle. */
        public static final int MOST_UNROLLED = 16;
    }
}
