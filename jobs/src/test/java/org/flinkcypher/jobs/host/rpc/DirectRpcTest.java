package org.flinkcypher.jobs.host.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.rpc.FencedRpcEndpoint;
import org.apache.flink.runtime.rpc.Notes;
import org.apache.flink.runtime.rpc.RpcService;
import org.apache.flink.runtime.rpc.RpcSystem;
import org.apache.flink.runtime.rpc.exceptions.EndpointNotStartedException;
import org.apache.flink.runtime.rpc.exceptions.FencingTokenException;
import org.apache.flink.runtime.rpc.exceptions.RecipientUnreachableException;
import org.apache.flink.runtime.rpc.exceptions.RpcConnectionException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same conversation runs over Flink's own RPC system and over ours. */
class DirectRpcTest {
    public static final class Notebook extends FencedRpcEndpoint<String> implements Notes {
        final CompletableFuture<Void> mayEnd = new CompletableFuture<>();
        private final List<Integer> notes = new ArrayList<>();

        Notebook(RpcService service) {
            super(service, "notebook", "term");
        }

        @Override
        public void note(int number) {
            validateRunsInMainThread();
            notes.add(number);
        }

        @Override
        public CompletableFuture<List<Integer>> notes() {
            return CompletableFuture.completedFuture(List.copyOf(notes));
        }

        @Override
        public CompletableFuture<Void> fail() {
            throw new ArithmeticException();
        }

        @Override
        public CompletableFuture<Void> neverAnswer(Duration timeout) {
            return new CompletableFuture<>();
        }

        @Override
        protected CompletableFuture<Void> onStop() {
            return mayEnd;
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void callsAreOrderedFencedAndRefusedOutsideAnEndpointsLife(boolean ours) throws Exception {
        try (RpcSystem system = ours ? new DirectRpcSystem() : RpcSystem.load();
                RpcService service =
                        system.localServiceBuilder(new Configuration()).createAndStart()) {
            Notebook notebook = new Notebook(service);
            Notes notes =
                    service.connect(notebook.getAddress(), "term", Notes.class).get();
            Notes outdated = service.connect(notebook.getAddress(), "earlier term", Notes.class)
                    .get();
            assertThatThrownBy(notes.notes()::get).hasCauseInstanceOf(EndpointNotStartedException.class);

            notebook.start();
            outdated.note(-1);
            IntStream.range(0, 1000).forEach(notes::note);
            assertThat(notes.notes().get())
                    .isEqualTo(IntStream.range(0, 1000).boxed().toList());
            assertThat(notebook.getSelfGateway(Notes.class).getFencingToken()).isEqualTo("term");
            assertThatThrownBy(outdated.notes()::get).hasCauseInstanceOf(FencingTokenException.class);
            assertThatThrownBy(notes.fail()::get).hasCauseInstanceOf(ArithmeticException.class);
            assertThatThrownBy(notes.neverAnswer(Duration.ofMillis(20))::get)
                    .hasCauseInstanceOf(TimeoutException.class);

            CompletableFuture<Void> ended = notebook.closeAsync();
            assertThat(notes.notes().get()).hasSize(1000);
            assertThat(ended).isNotDone();

            notebook.mayEnd.complete(null);
            ended.get();
            assertThatThrownBy(notes.notes()::get).hasCauseInstanceOf(RecipientUnreachableException.class);
            assertThatThrownBy(service.connect(notebook.getAddress(), "term", Notes.class)::get)
                    .hasCauseInstanceOf(RpcConnectionException.class);
        }
    }
}
