package org.flinkcypher.worker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.Exchange;
import org.flinkcypher.dataflow.ResultSpec;
import org.flinkcypher.dataflow.Step;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.ir.Type;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.OperatorSpec;
import org.flinkcypher.operator.RecordingContext;
import org.flinkcypher.operator.ScanSpec;
import org.flinkcypher.operator.UnionSpec;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.page.RowBuffer;
import org.flinkcypher.testing.Dice;
import org.flinkcypher.testing.SimulatedJob;
import org.flinkcypher.testing.SummedAnswer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A step that takes as many rounds as a snapshot needs: each change walks along a ring of nodes, a node a round. */
class RoundsTest {
    private static final long RING = 23;
    private static final Exchange BY_NODE = new Exchange(Exchange.Kind.BY_IDENTITY, List.of(0));

    /** Emits the node at which a row (node, steps left) comes to a stop. */
    private record WalkSpec() implements OperatorSpec {
        @Override
        public boolean takesRounds() {
            return true;
        }

        @Override
        public Operator create(OperatorContext context) {
            RowBuffer walking = new RowBuffer(context.state(), context.stateName("walking"), 2);
            return new Operator() {
                @Override
                public void accept(int port, Batch rows) {
                    IntStream.range(0, rows.size())
                            .forEach(row -> assertThat(
                                            context.owns(rows.column(0).bits(row)))
                                    .isTrue());
                    walking.add(rows.column(0).bits(), rows);
                }

                @Override
                public void suspend() {
                    walking.spill();
                }

                @Override
                public void endSnapshot() {
                    endRound();
                }

                @Override
                public void endRound() {
                    walking.drain((nodes, rows) -> {
                        context.emit(rows.where(row -> rows.column(1).bits(row) == 0));
                        BatchBuilder next = new BatchBuilder(2);
                        IntStream.range(0, rows.size())
                                .filter(row -> rows.column(1).bits(row) > 0)
                                .forEach(row -> next.addValues(
                                        List.of(
                                                (nodes[row] + 1) % RING,
                                                rows.column(1).bits(row) - 1),
                                        rows.weight(row)));
                        context.feedBack(next.build());
                    });
                }
            };
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})
    void everySnapshotGetsItsRounds(int seed) {
        Dice dice = new Dice(seed);
        SummedAnswer answer = new SummedAnswer();
        SimulatedJob job = SimulatedJob.rough(twoWalks(), dice.pick(1, 2, 5), dice, answer);
        Map<List<Object>, Long> expected = new HashMap<>();
        for (long snapshot = 0; snapshot < 8; snapshot++) {
            long time = snapshot == 0 ? Snapshots.INITIAL : snapshot * 1000;
            for (int left = dice.below(4); left > 0; left--) {
                long start = dice.below((int) RING);
                long steps = dice.below(12);
                long weight = dice.pick(-1, 1, 2);
                BatchBuilder row = new BatchBuilder(2);
                row.addValues(List.of(start, steps), weight);
                job.change(time, 0, row.build());
                RecordingContext.add(expected, List.of((start + steps) % RING, 0L), 2 * weight);
            }
            job.startClosing(time);
            if (snapshot == 7 || dice.percent(50)) {
                job.closeThrough(time);
                assertThat(answer.rows).isEqualTo(expected);
            }
        }
    }

    /** Two in one stage, which must not wait for each other. */
    private static Dataflow twoWalks() {
        List<Step> steps = List.of(
                step(new ScanSpec("walks", List.of(Field.START, Field.END)), 0),
                step(new WalkSpec(), 1, new Step.Input(0, BY_NODE)),
                step(new WalkSpec(), 1, new Step.Input(0, BY_NODE)),
                step(
                        new UnionSpec(List.of(1L, 1L)),
                        1,
                        new Step.Input(1, Exchange.LOCAL),
                        new Step.Input(2, Exchange.LOCAL)));
        ResultSpec result = new ResultSpec(
                "ends", List.of("node", "left"), List.of(Type.ANY, Type.ANY), false, List.of(), List.of(), 3);
        return new Dataflow(steps, List.of(), List.of(result), List.of(), List.of());
    }

    private static Step step(OperatorSpec spec, int stage, Step.Input... inputs) {
        return new Step(spec, List.of(inputs), stage, true, true, null);
    }
}
