package org.flinkcypher.expression;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PausableThreadTest {
    @Test
    void workPausesAtTheSameOffersWhateverRanBeforeIt() throws InterruptedException {
        assertThat(pausesAfter(7)).isNotEmpty().isEqualTo(pausesAfter(0));
    }

    private static List<Integer> pausesAfter(int earlierOffers) throws InterruptedException {
        List<Integer> pauses = new ArrayList<>();
        Thread thread = new PausableThread(() -> {
            IntStream.range(0, earlierOffers).forEach(offer -> PausableThread.offerPause());
            AtomicInteger offers = new AtomicInteger();
            PausableThread.onOffer(() -> pauses.add(offers.get()));
            while (offers.incrementAndGet() < 100) {
                PausableThread.offerPause();
            }
        });
        thread.start();
        thread.join();
        return pauses;
    }
}
