package org.flinkcypher.store;

/** Rows that wait on the heap, and move to the blob store before a checkpoint or when the heap's budget is spent. */
interface Spillable {
    long bytesOnHeap();

    void spill();
}
