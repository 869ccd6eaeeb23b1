package org.flinkcypher.jobs.host.rpc;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RpcOptions;
import org.apache.flink.runtime.rpc.AddressResolution;
import org.apache.flink.runtime.rpc.RpcService;
import org.apache.flink.runtime.rpc.RpcSystem;
import org.jspecify.annotations.Nullable;

/** Serves a cluster whose parts all live in this process. It opens no socket. */
public final class DirectRpcSystem implements RpcSystem {
    @Override
    public RpcServiceBuilder localServiceBuilder(Configuration settings) {
        return new Builder(settings);
    }

    @Override
    public RpcServiceBuilder remoteServiceBuilder(Configuration settings, @Nullable String address, String ports) {
        throw new UnsupportedOperationException("An embedded cluster takes no calls from other processes");
    }

    @Override
    public String getRpcUrl(
            String host, int port, String endpoint, AddressResolution resolution, Configuration settings) {
        return DirectRpcService.addressOf(endpoint);
    }

    @Override
    public InetSocketAddress getInetSocketAddressFromRpcUrl(String url) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    }

    @Override
    public long getMaximumMessageSizeInBytes(Configuration settings) {
        return Integer.MAX_VALUE;
    }

    /** Names, addresses and thread pools have no meaning here. */
    private record Builder(Configuration settings) implements RpcServiceBuilder {
        @Override
        public RpcServiceBuilder withComponentName(String name) {
            return this;
        }

        @Override
        public RpcServiceBuilder withBindAddress(String address) {
            return this;
        }

        @Override
        public RpcServiceBuilder withBindPort(int port) {
            return this;
        }

        @Override
        public RpcServiceBuilder withExecutorConfiguration(FixedThreadPoolExecutorConfiguration threads) {
            return this;
        }

        @Override
        public RpcServiceBuilder withExecutorConfiguration(ForkJoinExecutorConfiguration threads) {
            return this;
        }

        @Override
        public RpcService createAndStart() {
            return new DirectRpcService(settings.get(RpcOptions.ASK_TIMEOUT_DURATION));
        }
    }
}
