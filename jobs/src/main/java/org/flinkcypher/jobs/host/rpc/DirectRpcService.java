package org.flinkcypher.jobs.host.rpc;

import java.io.Serializable;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import org.apache.flink.runtime.rpc.FencedRpcGateway;
import org.apache.flink.runtime.rpc.RpcEndpoint;
import org.apache.flink.runtime.rpc.RpcGateway;
import org.apache.flink.runtime.rpc.RpcServer;
import org.apache.flink.runtime.rpc.RpcService;
import org.apache.flink.runtime.rpc.RpcUtils;
import org.apache.flink.runtime.rpc.exceptions.RpcConnectionException;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.apache.flink.util.concurrent.FutureUtils;
import org.apache.flink.util.concurrent.ScheduledExecutor;
import org.apache.flink.util.concurrent.ScheduledExecutorServiceAdapter;
import org.jspecify.annotations.Nullable;

/** Knows the endpoints by address, and hands out gateways to them. */
final class DirectRpcService implements RpcService {
    private static final int TIMER_THREADS = 2;

    private final Map<String, Mailbox> mailboxes = new ConcurrentHashMap<>();
    private final Duration usualTimeout;

    /** Never shut down, so that late replies still arrive. Its idle threads end by themselves. */
    private final ExecutorService replies = Executors.newCachedThreadPool(new ExecutorThreadFactory("rpc-reply"));

    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(
            TIMER_THREADS, new ExecutorThreadFactory("rpc-timer"), new ThreadPoolExecutor.DiscardPolicy());

    DirectRpcService(Duration usualTimeout) {
        this.usualTimeout = usualTimeout;
        timer.setRemoveOnCancelPolicy(true);
    }

    static String addressOf(String endpointId) {
        return "direct://flink/" + endpointId;
    }

    /** Empty, as Flink expects of a service without a socket. */
    @Override
    public String getAddress() {
        return "";
    }

    @Override
    public int getPort() {
        return -1;
    }

    @Override
    public ScheduledExecutor getScheduledExecutor() {
        return new ScheduledExecutorServiceAdapter(timer);
    }

    /** The endpoint is still being constructed: only its class and id may be read. */
    @Override
    public <C extends RpcEndpoint & RpcGateway> RpcServer startServer(C endpoint, Map<String, String> logContext) {
        Mailbox mailbox = new Mailbox(endpoint, timer, replies);
        mailboxes.put(mailbox.getAddress(), mailbox);
        List<Class<?>> types = new ArrayList<>(RpcUtils.extractImplementedRpcGateways(endpoint.getClass()));
        types.add(RpcServer.class);
        return (RpcServer) gateway(types, mailbox, null);
    }

    @Override
    public <C extends RpcGateway> C getSelfGateway(Class<C> type, RpcServer server) {
        return type.cast(server);
    }

    @Override
    public <C extends RpcGateway> CompletableFuture<C> connect(String address, Class<C> type) {
        return open(address, type, null);
    }

    @Override
    public <F extends Serializable, C extends FencedRpcGateway<F>> CompletableFuture<C> connect(
            String address, F token, Class<C> type) {
        return open(address, type, token);
    }

    private <C> CompletableFuture<C> open(String address, Class<C> type, @Nullable Serializable token) {
        Mailbox mailbox = mailboxes.get(address);
        if (mailbox == null || !type.isInstance(mailbox.endpoint())) {
            return CompletableFuture.failedFuture(
                    new RpcConnectionException("There is no " + type.getSimpleName() + " at " + address));
        }
        return CompletableFuture.supplyAsync(() -> type.cast(gateway(List.of(type), mailbox, token)), replies);
    }

    private Object gateway(List<Class<?>> types, Mailbox mailbox, @Nullable Serializable token) {
        return Proxy.newProxyInstance(
                RpcServer.class.getClassLoader(),
                types.toArray(new Class<?>[0]),
                new Gateway(mailbox, token, usualTimeout));
    }

    @Override
    public void stopServer(RpcServer server) {
        Mailbox mailbox = mailboxes.remove(server.getAddress());
        if (mailbox != null) {
            mailbox.terminate();
        }
    }

    @Override
    public CompletableFuture<Void> closeAsync() {
        List<Mailbox> open = List.copyOf(mailboxes.values());
        open.forEach(this::stopServer);
        return FutureUtils.runAfterwards(
                FutureUtils.completeAll(
                        open.stream().map(Mailbox::getTerminationFuture).toList()),
                timer::shutdownNow);
    }
}
