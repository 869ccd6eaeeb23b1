package org.flinkcypher.operator.path;

/** Finds every trail. With a target, a search back from it first rules out the nodes that are too far from it. */
final class TrailSearch implements Search {
    private final PathSearchSpec spec;
    private final Trails trails;
    private final Ball aroundTarget;
    private final Walk walk;
    private TrailChoice choice = TrailChoice.ALL;

    /** The length at which the present trail first takes one of the choice's relationships. */
    private int firstChosen;

    TrailSearch(PathSearchSpec spec, Walk walk) {
        this.walk = walk;
        this.spec = spec;
        trails = new Trails(walk);
        aroundTarget = new Ball(walk, false);
    }

    @Override
    public void run(int start, int target, Found found) {
        boolean anyEnd = target == PathGraph.NONE;
        if (!anyEnd) {
            aroundTarget.reset(target);
            // The two sides share the work: a full ball may be far larger than the trails.
            aroundTarget.growTo(spec.max() / 2);
        }
        firstChosen = Integer.MAX_VALUE;
        trails.enumerate(start, spec.max(), (to, length) -> anyEnd || mayArrive(to, length), (end, edges) -> {
            // Trails come depth first, so all but the last edge are known from the trail before.
            if (firstChosen >= edges.size()) {
                boolean isChosen =
                        choice.relationships().contains(walk.graph().relationshipId(edges.get(edges.size() - 1)));
                firstChosen = isChosen ? edges.size() : Integer.MAX_VALUE;
            }
            if (edges.size() >= spec.min()
                    && (anyEnd || end == target)
                    && choice.includes(firstChosen <= edges.size())
                    && walk.accepts(edges)) {
                if (spec.needsPath()) {
                    found.path(edges);
                } else {
                    found.end(end, edges.size(), 1);
                }
            }
            return true;
        });
    }

    /** The runs still walk all trails, which costs little beside making rows of them. */
    @Override
    public void choose(TrailChoice wanted) {
        choice = wanted;
    }

    private boolean mayArrive(int node, int length) {
        int distance = aroundTarget.distance(node);
        return distance == Ball.UNREACHED
                ? !aroundTarget.isComplete() && aroundTarget.radius() < spec.max() - length
                : distance <= spec.max() - length;
    }
}
