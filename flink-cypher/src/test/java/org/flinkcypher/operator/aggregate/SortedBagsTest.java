package org.flinkcypher.operator.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.testing.PagedState;
import org.junit.jupiter.api.Test;

class SortedBagsTest {
    @Test
    void aPageThatGrowsAndSplitsAtOnceLosesNothingToEviction() {
        SortedBags bags =
                new SortedBags(SortOrder.ascending(1), new PagedState(1).open(1).get(0), "bags");
        SortedPage root = bags.newBag();
        long[] values = new SplittableRandom(1).longs(3_000).toArray();
        Column[] rows = {Column.ofLongs(values, values.length)};
        for (int row = 0; row < values.length; row++) {
            bags.add(7, root, rows, row, 1);
        }

        List<Object> visited = new ArrayList<>();
        bags.visit(7, root, 0, root.total(), (leaf, entry, weight) -> visited.add(leaf.value(entry, 0)));
        assertThat(visited).isEqualTo(Arrays.stream(values).sorted().boxed().toList());
    }
}
