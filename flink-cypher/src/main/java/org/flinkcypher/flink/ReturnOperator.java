package org.flinkcypher.flink;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.flinkcypher.dataflow.ResultPacket;
import org.jspecify.annotations.Nullable;

/**
 * Closes the loop: Flink shuffles the workers' messages to it, and it hands them to the worker in its own slot. It never
 * waits, and holds nothing at a checkpoint. The workers' credit bounds what reaches it.
 */
@SuppressWarnings("NullAway.Init")
final class ReturnOperator extends AbstractStreamOperator<ResultPacket>
        implements OneInputStreamOperator<PeerMessage, ResultPacket> {
    private static final long serialVersionUID = 1L;

    private transient @Nullable String inboxName;
    private transient @Nullable Inbox inbox;

    /** From peers that started before this slot's worker. */
    private transient List<PeerMessage> waiting;

    @Override
    public void open() {
        waiting = new ArrayList<>();
    }

    @Override
    public void processElement(StreamRecord<PeerMessage> element) {
        if (element.getValue() instanceof PeerMessage.Greeting greeting && greeting.sender() == greeting.subtask()) {
            inboxName = greeting.inbox();
        } else {
            waiting.add(element.getValue());
        }
        // Only a message asks for the inbox, since a worker that has no peers may have finished already.
        if (inboxName != null && !waiting.isEmpty()) {
            for (PeerMessage message : waiting) {
                handOver(message, inbox(inboxName));
            }
            waiting.clear();
        }
    }

    private static void handOver(PeerMessage message, Inbox inbox) {
        if (message instanceof PeerMessage.Content content) {
            inbox.add(content.message());
        } else if (message instanceof PeerMessage.Greeting greeting) {
            inbox.meet(greeting.sender(), greeting.inbox());
        } else {
            inbox.open(((PeerMessage.Opening) message).shortcut());
        }
    }

    private Inbox inbox(String name) {
        if (inbox == null) {
            inbox = Inbox.named(name)
                    .orElseThrow(
                            () -> new IllegalStateException("A Worker has stopped, or is not in the same TaskManager as"
                                    + " its Return operator. The two must be in one slot sharing group."));
        }
        return inbox;
    }
}
