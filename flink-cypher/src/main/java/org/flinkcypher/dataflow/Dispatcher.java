package org.flinkcypher.dataflow;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.flinkcypher.operator.Routing;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Shards;
import org.jspecify.annotations.Nullable;

/** Splits one subtask's outgoing rows by destination, and packs all that go to one subtask together. */
final class Dispatcher {
    private final int stage;
    private final int subtask;
    private final int parallelism;
    private final Shards shards;
    private final Outbox outbox;
    private final List<Integer> successors;
    private final Channel[] channels;
    private @Nullable Long closedThrough;

    Dispatcher(Dataflow dataflow, int stage, int subtask, int parallelism, Shards shards, Outbox outbox) {
        this.stage = stage;
        this.subtask = subtask;
        this.parallelism = parallelism;
        this.shards = shards;
        this.outbox = outbox;
        successors = dataflow.successors(stage);
        channels = new Channel[successors.size() * parallelism];
        for (int i = 0; i < channels.length; i++) {
            channels[i] = new Channel(successors.get(i / parallelism), i % parallelism);
        }
    }

    /** One port of a step in a later stage, or one query's result. */
    record Route(int stage, int target, int port, Exchange exchange) {}

    void send(Route route, long time, Batch rows) {
        switch (parallelism == 1 ? Exchange.Kind.LOCAL : route.exchange().kind()) {
            case LOCAL -> add(route, subtask, time, rows);
            case SINGLE -> add(route, 0, time, rows);
            case BROADCAST -> sendToAll(route, time, rows);
            case BY_EQUIVALENCE ->
                split(route, time, rows, Routing.keys(rows, route.exchange().columns()));
            case BY_IDENTITY ->
                split(
                        route,
                        time,
                        rows,
                        rows.keys(Routing.indexes(route.exchange().columns())));
        }
    }

    /** Tells every receiver that the initial snapshot has no more rows on this route. */
    void end(Route route, long time) {
        sendToAll(route, time, null);
    }

    void closeThrough(long time) {
        closedThrough = closedThrough == null ? time : Math.max(closedThrough, time);
    }

    void flush() {
        for (Channel channel : channels) {
            channel.flush();
        }
    }

    private void sendToAll(Route route, long time, @Nullable Batch rows) {
        for (int receiver = 0; receiver < parallelism; receiver++) {
            add(route, receiver, time, rows);
        }
    }

    private void split(Route route, long time, Batch rows, long[] keys) {
        Batch[] shares = rows.split(shards.subtasks(keys, rows.size(), parallelism), parallelism);
        for (int receiver = 0; receiver < parallelism; receiver++) {
            if (!shares[receiver].isEmpty()) {
                add(route, receiver, time, shares[receiver]);
            }
        }
    }

    private void add(Route route, int receiver, long time, @Nullable Batch rows) {
        Channel channel = channels[successors.indexOf(route.stage()) * parallelism + receiver];
        channel.parts.add(new Packet.Part(time, route.target(), route.port(), rows));
        channel.rows += rows == null ? 0 : rows.size();
        if (channel.rows >= Batch.MAX_ROWS) {
            channel.flush();
        }
    }

    private final class Channel {
        final int toStage;
        final int toSubtask;
        List<Packet.Part> parts = new ArrayList<>();
        int rows;

        @Nullable
        Long announced;

        Channel(int toStage, int toSubtask) {
            this.toStage = toStage;
            this.toSubtask = toSubtask;
        }

        void flush() {
            if (parts.isEmpty() && Objects.equals(announced, closedThrough)) {
                return;
            }
            Packet packet = new Packet(toStage, toSubtask, stage, subtask, parts, closedThrough);
            parts = new ArrayList<>();
            rows = 0;
            announced = closedThrough;
            outbox.send(packet);
        }
    }
}
