package org.flinkcypher.benchmark.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.stream.Stream;
import org.flinkcypher.benchmark.data.Answer;
import org.junit.jupiter.api.Test;

class WatchedTest {
    @Test
    void sumsChangesAndTimesThePhases() throws Exception {
        Watched watched = Watched.of(Stream.of(
                new Child.Line(1, "{\"time\":null,\"diff\":1,\"row\":{\"n\":1}}"),
                new Child.Line(2, "{\"time\":null,\"complete\":true}"),
                new Child.Line(3, "{\"time\":1000,\"diff\":-1,\"row\":{\"n\":1}}"),
                new Child.Line(3, "{\"time\":1000,\"diff\":1,\"row\":{\"n\":2}}"),
                new Child.Line(5, "{\"time\":1000,\"complete\":true}")));
        assertThat(watched.changeSeconds()).isEqualTo(3);
        assertThat(watched.initial().lines()).containsExactly("{\"n\":1}");
        assertThat(watched.last().lines()).containsExactly("{\"n\":2}");
        assertThatThrownBy(() -> RunFailure.check(watched.last(), Answer.ofRow(Map.of("n", 2.0)), "at the end"))
                .hasMessageStartingWith("wrong answer: at the end");
    }

    @Test
    void keepsQueriesApartAndIsLoadedWithTheLast() throws Exception {
        Watched watched = Watched.of(Stream.of(
                new Child.Line(1, "{\"query\":\"a\",\"time\":null,\"diff\":1,\"row\":{\"time\":7}}"),
                new Child.Line(1, "{\"query\":\"a\",\"time\":null,\"complete\":true}"),
                new Child.Line(2, "{\"query\":\"a\",\"time\":1000,\"diff\":-1,\"row\":{\"time\":7}}"),
                new Child.Line(3, "{\"query\":\"b\",\"time\":null,\"diff\":1,\"row\":{\"time\":7}}"),
                new Child.Line(4, "{\"query\":\"b\",\"time\":null,\"complete\":true}")));
        assertThat(watched.loaded()).isEqualTo(4);
        assertThat(watched.initial().lines()).hasSize(2);
        assertThat(watched.last().lines()).containsExactly("{\"query\":\"b\",\"time\":7}");
    }
}
