package org.flinkcypher.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.flinkcypher.state.cache.CacheBudget;
import org.flinkcypher.state.csr.Csr;
import org.flinkcypher.state.page.ScratchSpace;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScratchSpaceTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void pagesIntoAFileThatGoesWithIt(int seed, @TempDir Path folder) {
        CsrModel model = new CsrModel(new Random(seed * 7919L));
        CacheBudget budget = new CacheBudget(1 << 14);
        try (ScratchSpace space = new ScratchSpace(folder, TestValues.CODEC, budget)) {
            Csr csr = space.csr("rows", model.width);
            for (int step = 0; step < 10; step++) {
                model.change(key -> csr);
                space.flush();
                model.checkSeeks(key -> csr);
            }
            model.checkAll(List.of(csr));
        }
        assertThat(budget.used()).isZero();
        assertThat(folder).isEmptyDirectory();
    }
}
