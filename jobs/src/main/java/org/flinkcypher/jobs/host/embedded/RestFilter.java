package org.flinkcypher.jobs.host.embedded;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.io.network.netty.InboundChannelHandlerFactory;
import org.apache.flink.runtime.rest.FileUploadHandler;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelFutureListener;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandler;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandlerContext;
import org.apache.flink.shaded.netty4.io.netty.channel.SimpleChannelInboundHandler;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.DefaultFullHttpResponse;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpMethod;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpRequest;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpResponseStatus;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpVersion;
import org.apache.flink.shaded.netty4.io.netty.util.ReferenceCountUtil;

/**
 * Guards the REST endpoint, which a Flink cluster cannot do without. It must take no jobs, since any local user could then
 * run code as this one, and serves nothing at all unless the dashboard is wanted. Flink finds this class as a service.
 */
public final class RestFilter implements InboundChannelHandlerFactory {
    /** Only an embedded cluster has this setting. Any other goes unfiltered. */
    static final ConfigOption<Boolean> DASHBOARD =
            ConfigOptions.key("flink-cypher.dashboard").booleanType().noDefaultValue();

    /** Such as the dashboard's button that takes a checkpoint. */
    private static final Pattern ACTION_ON_JOB = Pattern.compile("(/v1)?/jobs/\\p{XDigit}{32}/[a-z]+");

    @Override
    public int priority() {
        return 0;
    }

    @Override
    public Optional<ChannelHandler> createHandler(Configuration settings, Map<String, String> responseHeaders) {
        return settings.getOptional(DASHBOARD).map(Handler::new);
    }

    private static final class Handler extends SimpleChannelInboundHandler<HttpRequest> {
        private final boolean dashboard;

        Handler(boolean dashboard) {
            this.dashboard = dashboard;
        }

        @Override
        protected void channelRead0(ChannelHandlerContext channel, HttpRequest request) throws IOException {
            if (dashboard
                    && (!request.method().equals(HttpMethod.POST)
                            || ACTION_ON_JOB.matcher(request.uri()).matches())) {
                channel.fireChannelRead(ReferenceCountUtil.retain(request));
                return;
            }
            FileUploadHandler.getMultipartFileUploads(channel).close();
            var unused = channel.writeAndFlush(
                            new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.FORBIDDEN))
                    .addListener(ChannelFutureListener.CLOSE);
        }
    }
}
