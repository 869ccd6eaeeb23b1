package org.flinkcypher.jobs.host.rpc;

import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.runtime.rpc.FencedRpcEndpoint;
import org.apache.flink.runtime.rpc.FencedRpcGateway;
import org.apache.flink.runtime.rpc.RpcGatewayUtils;
import org.apache.flink.runtime.rpc.exceptions.FencingTokenException;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Turns calls of a gateway's methods into work for the endpoint's thread. */
final class Gateway implements InvocationHandler {
    private final Mailbox mailbox;
    private final @Nullable Serializable token;
    private final Duration usualTimeout;

    /** @param token the term of leadership that the caller believes in; null for the endpoint's own calls */
    Gateway(Mailbox mailbox, @Nullable Serializable token, Duration usualTimeout) {
        this.mailbox = mailbox;
        this.token = token;
        this.usualTimeout = usualTimeout;
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Exception {
        Class<?> declarer = method.getDeclaringClass();
        if (declarer == Object.class) {
            return method.getName().equals("equals") ? proxy == arguments[0] : method.invoke(this, arguments);
        } else if (declarer.isInstance(mailbox)) {
            return method.invoke(mailbox, arguments);
        } else if (declarer == FencedRpcGateway.class) {
            return token != null ? token : method.invoke(mailbox.endpoint());
        } else if (method.getReturnType() == void.class) {
            mailbox.runAsync(() -> {
                try {
                    call(method, arguments);
                } catch (Exception e) {
                    ExceptionUtils.rethrow(e);
                }
            });
            return null;
        }
        Duration timeout = RpcGatewayUtils.extractRpcTimeout(method.getParameterAnnotations(), arguments, usualTimeout);
        CompletableFuture<?> reply = mailbox.ask(() -> asFuture(call(method, arguments)), timeout);
        return method.getReturnType() == CompletableFuture.class ? reply : reply.get();
    }

    private Object call(Method method, Object[] arguments) throws Exception {
        if (token != null
                && mailbox.endpoint() instanceof FencedRpcEndpoint<?> fenced
                && !token.equals(fenced.getFencingToken())) {
            throw new FencingTokenException("The call of " + method.getName() + " is for another leader");
        }
        try {
            return method.invoke(mailbox.endpoint(), arguments);
        } catch (InvocationTargetException e) {
            ExceptionUtils.rethrowException(e.getCause());
            throw e;
        }
    }

    private static CompletableFuture<Object> asFuture(Object result) {
        return result instanceof CompletableFuture<?> future
                ? future.thenApply(value -> value)
                : CompletableFuture.completedFuture(result);
    }
}
