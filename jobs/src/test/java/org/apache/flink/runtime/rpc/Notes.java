package org.apache.flink.runtime.rpc;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A gateway for tests. It stands in Flink's package because Flink's own RPC system can load no other. */
public interface Notes extends FencedRpcGateway<String> {
    void note(int number);

    CompletableFuture<List<Integer>> notes();

    CompletableFuture<Void> fail();

    CompletableFuture<Void> neverAnswer(@RpcTimeout Duration timeout);
}
