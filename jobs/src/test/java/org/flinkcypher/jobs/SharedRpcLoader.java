package org.flinkcypher.jobs;

import com.google.common.base.Suppliers;
import com.google.common.reflect.Reflection;
import java.util.function.Supplier;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.rpc.RpcSystem;
import org.apache.flink.runtime.rpc.RpcSystemLoader;
import org.apache.flink.runtime.rpc.pekko.PekkoRpcSystemLoader;
import org.flinkcypher.jobs.kafka.ChildJvm;

/**
 * Lets all embedded clusters of a test JVM share the classes of Flink's RPC. Flink would unpack and load them anew for each
 * cluster, which takes longer than most tests do. It finds this class as a service.
 */
public final class SharedRpcLoader implements RpcSystemLoader {
    private static final Supplier<RpcSystem> SHARED = Suppliers.memoize(() -> {
        RpcSystem loaded = new PekkoRpcSystemLoader().loadRpcSystem(new Configuration());
        Runtime.getRuntime().addShutdownHook(new Thread(loaded::close));
        return loaded;
    });

    /** The lowest wins, and Flink's own has 0. A child JVM stands for a user's process, and so keeps that. */
    @Override
    public int getLoadPriority() {
        return Boolean.getBoolean(ChildJvm.IS_CHILD) ? 1 : -1;
    }

    @Override
    public RpcSystem loadRpcSystem(Configuration settings) {
        RpcSystem shared = SHARED.get();
        return Reflection.newProxy(
                RpcSystem.class,
                (proxy, method, arguments) ->
                        method.getName().equals("close") ? null : method.invoke(shared, arguments));
    }
}
