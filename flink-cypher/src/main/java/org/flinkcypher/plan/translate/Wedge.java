package org.flinkcypher.plan.translate;

import java.util.List;
import java.util.Optional;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Variable;

/**
 * Two hops that lead from different bound nodes to one that is not. It is found by intersecting their neighbours.
 *
 * @param listed the hop whose neighbours travel to the other's
 */
record Wedge(Edge listed, Edge closing, Variable apex) {
    /** The wedge that starts with a hop, if one of the others completes it. */
    static Optional<Wedge> of(Frame frame, Edge listed, List<Edge> others) {
        if (listed.trail() != null || frame.has(listed.left()) == frame.has(listed.right())) {
            return Optional.empty();
        }
        Variable near = listed.near(frame);
        Variable apex = listed.far(near);
        return others.stream()
                .filter(edge -> edge.trail() == null && edge.touches(apex) && !edge.touches(near))
                .filter(edge -> frame.has(edge.far(apex)))
                .findFirst()
                .map(closing -> new Wedge(listed, closing, apex));
    }

    Variable listedEnd() {
        return listed.far(apex);
    }

    Variable closingEnd() {
        return closing.far(apex);
    }

    /** Hubs are mostly targets, so lists of outgoing neighbours are the shorter. */
    boolean listsOutgoing() {
        return listed.directionFrom(listedEnd()) == Pattern.Direction.OUT;
    }
}
