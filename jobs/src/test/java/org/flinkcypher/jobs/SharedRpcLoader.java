package org.flinkcypher.jobs;

import java.lang.reflect.Proxy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.rpc.RpcSystem;
import org.apache.flink.runtime.rpc.RpcSystemLoader;
import org.apache.flink.runtime.rpc.pekko.PekkoRpcSystemLoader;
import org.flinkcypher.jobs.kafka.ChildJvm;

/**
 * Lets all embedded clusters of a test JVM share the classes of Flink's RPC. Flink would unpack and load them anew for each
 * cluster, which takes longer than most tests do.
 *
 * <p>Flink finds this class as a service, also in the cluster tests' processes, which have no library but Flink.
 */
public final class SharedRpcLoader implements RpcSystemLoader {
    /** The lowest wins, and Flink's own has 0. A child JVM stands for a user's process, and so keeps that. */
    @Override
    public int getLoadPriority() {
        return Boolean.getBoolean(ChildJvm.IS_CHILD) ? 1 : -1;
    }

    @Override
    public RpcSystem loadRpcSystem(Configuration settings) {
        return (RpcSystem) Proxy.newProxyInstance(
                RpcSystem.class.getClassLoader(),
                new Class<?>[] {RpcSystem.class},
                (proxy, method, arguments) ->
                        method.getName().equals("close") ? null : method.invoke(Loaded.RPC, arguments));
    }

    private static final class Loaded {
        static final RpcSystem RPC = load();

        private static RpcSystem load() {
            RpcSystem loaded = new PekkoRpcSystemLoader().loadRpcSystem(new Configuration());
            Runtime.getRuntime().addShutdownHook(new Thread(loaded::close));
            return loaded;
        }
    }
}
