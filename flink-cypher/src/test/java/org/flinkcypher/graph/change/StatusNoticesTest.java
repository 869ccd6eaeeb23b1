package org.flinkcypher.graph.change;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.QueryError;
import org.junit.jupiter.api.Test;

class StatusNoticesTest {
    private static final QueryError ERROR = new QueryError(ErrorCode.DIVISION_BY_ZERO, "q: by zero", null);
    private static final long SECOND = 1_000_000_000L;

    private final List<String> said = new ArrayList<>();
    private final StatusNotices notices = new StatusNotices(said::add, said::add);

    @Test
    void aQueryThatKeepsFailingAndRecoveringDoesNotFlood() {
        QueryStatus status = QueryStatus.sound("q");
        for (long second = 0; second < 100; second++) {
            status = second % 2 == 0 ? status.failingSince(second, ERROR) : status.recoveredAt(second);
            notices.note(status, second * SECOND);
            notices.note(status, second * SECOND);
        }
        assertThat(said).hasSize(8);
        assertThat(said.get(6)).contains("is failing", "33 times");
        assertThat(said.get(7)).contains("has recovered");
    }

    @Test
    void aFailureBetweenTwoLooksIsStillTold() {
        notices.note(QueryStatus.sound("q").failingSince(1, ERROR).recoveredAt(2), 0);
        assertThat(said)
                .containsExactly(
                        "The query q failed for a while.\nq: by zero [DIVISION_BY_ZERO]",
                        "The query q has recovered as of 1970-01-01T00:00:00.002Z.");
    }
}
