package org.flinkcypher.benchmark.data;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FollowsTest {
    @TempDir
    Path data;

    /** The changes are drawn last, so they depend on every earlier draw. Published figures rest on these very bytes. */
    @Test
    void isTheSameGraphEverywhere() throws Exception {
        Path changes = Follows.in(data, 2000, 40_000).folder().resolve("follows_changes.csv");
        assertThat(Hashing.sha256().hashBytes(Files.readAllBytes(changes)).toString())
                .isEqualTo("dd3583fc00254791780cbde37386dea318fdd12bbebc119238c8f31f5b26fb51");
    }

    @Test
    void tunedSqlAsksTheSameQuestion() throws Exception {
        try (DuckDb db = new DuckDb()) {
            db.load(Follows.in(data, 2000, 1000).folder(), Follows.TABLES);
            for (String query : new String[] {"optional-count", "optional-same-type-count", "two-hop-filtered-count"}) {
                assertThat(db.query(Follows.sql(query + ".tuned"))).as(query).isEqualTo(db.query(Follows.sql(query)));
            }
        }
    }
}
