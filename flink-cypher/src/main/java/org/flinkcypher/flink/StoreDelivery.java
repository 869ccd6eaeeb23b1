package org.flinkcypher.flink;

import org.flinkcypher.store.StoreMessage;

/** A message for one of the store's subtasks, of which there are {@code receivers}. */
record StoreDelivery(int subtask, int receivers, StoreMessage message) {}
