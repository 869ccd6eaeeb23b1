package org.flinkcypher.operator.reach;

import static org.flinkcypher.operator.reach.ReachSpec.DEPTH;
import static org.flinkcypher.operator.reach.ReachSpec.NODE;
import static org.flinkcypher.operator.reach.ReachSpec.RANK;
import static org.flinkcypher.operator.reach.ReachSpec.SEARCH;
import static org.flinkcypher.operator.reach.ReachSpec.WIDTH;

import java.util.Arrays;
import java.util.Collections;
import java.util.function.LongUnaryOperator;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.Weights;
import org.flinkcypher.operator.join.EdgeIndexes;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Hashes;
import org.flinkcypher.state.page.NettingBuffer;
import org.flinkcypher.state.page.RowBuffer;

/**
 * Keeps the labels of a {@link ReachSpec} current. An offer is always greater than the label that makes it, so support
 * cannot run in a circle, and the supporting edges hold a spanning forest.
 *
 * <p>A snapshot has two phases, each of as many rounds as it needs. First the labels that have lost their last support
 * go, and take their own offers with them. Then those nodes, and the ones with a better offer than their label, take
 * their least offer and pass it on. An edge that supports nothing alone so costs one offer.
 */
final class ReachOperator implements Operator {
    /** Of each search's seeds, the load releases those with the least ranks first, which saves most of the relabelling. */
    private static final int LOAD_PHASES = 4;

    private static final int RANK_BITS_IN_A_PHASE = 6;
    private static final long RECORD_OFFERS = LOAD_PHASES + 1;
    private static final long RETRACT = RECORD_OFFERS + 1;
    private static final long RELAX = RETRACT + 1;

    private final ReachSpec spec;
    private final OperatorContext context;
    private final EdgeIndexes edges;
    private final NodeLabels labels;
    private final NettingBuffer seeds;
    private final RowBuffer initialSeeds;
    /** Rows (node, search) whose label may have lost its support in this round. */
    private final NettingBuffer suspects;
    /** Rows (node, search) that take their least offer once all unsupported labels have gone. */
    private final NettingBuffer candidates;

    private final NettingBuffer relabelled;
    private final NettingBuffer output;
    private boolean hasCandidates;
    private long phase;

    ReachOperator(ReachSpec spec, OperatorContext context) {
        this.spec = spec;
        this.context = context;
        edges = new EdgeIndexes(context, 1, spec.edges(), WIDTH);
        labels = new NodeLabels(spec, context);
        seeds = buffer("seeds", WIDTH);
        seeds.restore();
        initialSeeds = RowBuffer.inPassing(context.state(), context.stateName("initial"), WIDTH);
        suspects = buffer("suspects", RANK);
        candidates = buffer("candidates", RANK);
        relabelled = buffer("relabelled", WIDTH);
        output = buffer("output", WIDTH);
    }

    private NettingBuffer buffer(String name, int width) {
        return new NettingBuffer(
                context.state(),
                () -> context.stateName(name),
                width,
                rows -> rows.column(NODE).bits());
    }

    @Override
    public void accept(int port, Batch rows) {
        if (port == 0) {
            seeds.add(inOwnOrder(ranksAreHashed() ? with(rows, RANK, id -> Hashes.mix(id) ^ reversal()) : rows));
        } else if (port == FED_BACK) {
            receive(rows);
        }
    }

    @Override
    public void suspend() {
        seeds.spill();
    }

    @Override
    public void endSnapshot() {
        if (isLoading()) {
            phase = ranksAreHashed() ? 0 : LOAD_PHASES - 1;
            seeds.drain(rows -> initialSeeds.add(rows.column(NODE).bits(), rows));
        } else {
            phase = RETRACT;
            edges.changes(changed -> labels.pairWith(changed, this::offer));
            seeds.drain(context::feedBack);
        }
    }

    @Override
    public void endRound() {
        suspects.drain(rows -> {
            Batch removed = labels.removeUnsupported(rows);
            relabelled.add(removed);
            addCandidates(removed);
        });
        relabelled.drain(changes -> {
            if (isLoading()) {
                edges.follow(changes.whereSign(1), this::offer);
            } else {
                output.add(shown(changes));
                edges.follow(changes, this::offer);
            }
        });
    }

    @Override
    public long nextPhase() {
        if (isLoading()) {
            return phase < RECORD_OFFERS ? phase + 1 : NO_PHASE;
        }
        return hasCandidates ? RELAX : NO_PHASE;
    }

    @Override
    public void beginPhase(long next) {
        phase = next;
        if (phase == RELAX) {
            hasCandidates = false;
            candidates.drain(rows -> relabelled.add(labels.relax(labels.leastOffers(rows))));
        } else if (phase == RECORD_OFFERS) {
            finishLoad();
        } else {
            long greatest = Long.MIN_VALUE + (-1L >>> (RANK_BITS_IN_A_PHASE * (LOAD_PHASES - phase)));
            initialSeeds.forEach(
                    (nodes, rows) -> receive(rows.where(row -> rows.column(RANK).bits(row) <= greatest)));
        }
        endRound();
    }

    @Override
    public void afterRounds() {
        output.drain(context::emit);
    }

    /** The load records no offers until the labels are final, since most would be taken back. */
    private void finishLoad() {
        RowBuffer all = RowBuffer.inPassing(context.state(), context.stateName("all"), WIDTH);
        labels.scan(rows -> all.add(rows.column(NODE).bits(), rows));
        all.drain((nodes, rows) -> {
            context.emit(shown(rows));
            if (context.hasLaterChanges()) {
                edges.follow(rows, this::offer);
            }
        });
        if (context.hasLaterChanges()) {
            initialSeeds.drain((nodes, rows) -> labels.record(rows));
        } else {
            initialSeeds.clear();
            labels.clear();
        }
    }

    private void receive(Batch offers) {
        context.checkCancelled();
        if (phase >= RECORD_OFFERS) {
            labels.record(offers);
        }
        if (phase == RETRACT) {
            Batch mattering = labels.thatMatter(offers);
            suspects.add(nodesOf(mattering.whereSign(-1)));
            addCandidates(mattering.whereSign(1));
        } else if (phase != RECORD_OFFERS) {
            relabelled.add(labels.relax(offers));
        }
    }

    private void addCandidates(Batch rows) {
        hasCandidates |= !rows.isEmpty();
        candidates.add(nodesOf(rows));
    }

    /** Sends what each pair of a label and an edge offers to the edge's far end. */
    private void offer(Batch all) {
        if (spec.mode() == ReachSpec.Mode.LATER_STEPS || spec.mode() == ReachSpec.Mode.NO_EARLIER_STEPS) {
            offerInOrder(all);
            return;
        }
        int hops = comparesDepthsFirst() ? RANK : DEPTH;
        Batch pairs =
                spec.needsExactDepths() ? all.where(row -> all.column(hops).bits(row) < spec.greatestDepth()) : all;
        Column[] columns =
                with(pairs.firstColumns(WIDTH), hops, depth -> depth + 1).columns();
        columns[NODE] = pairs.column(edges.farEnd());
        if (pairs.width() > edges.farEnd() + 1) {
            long[] ranks = new long[pairs.size()];
            Arrays.setAll(
                    ranks,
                    row -> pairs.column(RANK).bits(row)
                            + pairs.column(edges.farEnd() + 1).bits(row));
            columns[RANK] = Column.ofLongs(ranks, ranks.length);
        }
        context.feedBack(new Batch(columns, pairs.weights(), pairs.size()));
    }

    /** The depth counts only the steps at one time, so that a better label never makes a worse offer. */
    private void offerInOrder(Batch all) {
        int time = edges.farEnd() + 1;
        int least = spec.mode() == ReachSpec.Mode.LATER_STEPS ? 1 : 0;
        Batch pairs = all.where(
                row -> Long.compare(all.column(time).bits(row), all.column(RANK).bits(row)) >= least);
        long[] depths = new long[pairs.size()];
        Arrays.setAll(
                depths,
                row -> pairs.column(time).bits(row) == pairs.column(RANK).bits(row)
                        ? pairs.column(DEPTH).bits(row) + 1
                        : 0);
        Column[] columns = {
            pairs.column(edges.farEnd()),
            pairs.column(SEARCH),
            pairs.column(time),
            Column.ofLongs(depths, depths.length)
        };
        context.feedBack(new Batch(columns, pairs.weights(), pairs.size()));
    }

    private Batch shown(Batch changes) {
        Batch rows = spec.mode() == ReachSpec.Mode.DISTANCES || comparesDepthsFirst()
                ? inOwnOrder(changes)
                : with(changes, DEPTH, depth -> 0);
        return ranksAreHashed() ? with(rows, RANK, rank -> Hashes.unmix(rank ^ reversal())) : rows;
    }

    private boolean comparesDepthsFirst() {
        return spec.mode() == ReachSpec.Mode.NEAREST_ORIGIN;
    }

    /** Swaps rank and depth, or swaps them back, where the depth comes first. */
    private Batch inOwnOrder(Batch rows) {
        if (!comparesDepthsFirst()) {
            return rows;
        }
        Column[] columns = rows.columns().clone();
        Collections.swap(Arrays.asList(columns), RANK, DEPTH);
        return new Batch(columns, rows.weights(), rows.size());
    }

    private boolean ranksAreHashed() {
        return switch (spec.mode()) {
            case COMPONENTS, FIRST_ORIGIN, LAST_ORIGIN -> true;
            case REACHABLE, DISTANCES, NEAREST_ORIGIN, LATER_STEPS, NO_EARLIER_STEPS -> false;
        };
    }

    /** The bits to flip in a rank, so that the greatest comes first. */
    private long reversal() {
        return spec.mode() == ReachSpec.Mode.LAST_ORIGIN ? -1 : 0;
    }

    private boolean isLoading() {
        return context.time() == Snapshots.INITIAL;
    }

    private static Batch nodesOf(Batch rows) {
        return new Batch(rows.firstColumns(RANK).columns(), Weights.ones(rows.size()), rows.size());
    }

    private static Batch with(Batch rows, int column, LongUnaryOperator change) {
        long[] values = new long[rows.size()];
        Arrays.setAll(values, row -> change.applyAsLong(rows.column(column).bits(row)));
        Column[] columns = rows.columns().clone();
        columns[column] = Column.ofLongs(values, values.length);
        return new Batch(columns, rows.weights(), rows.size());
    }
}
