package org.flinkcypher.flink;

import org.flinkcypher.store.StoreMessage;

/** A message for one subtask of the store. */
record StoreDelivery(int subtask, StoreMessage message) {}
