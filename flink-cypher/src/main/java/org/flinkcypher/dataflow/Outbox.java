package org.flinkcypher.dataflow;

/** Delivers packets to the subtask that each one names, in the order in which they were sent. */
@FunctionalInterface
public interface Outbox {
    void send(Packet packet);
}
