/**
 * The gate between sources and plan, in plain Java. The {@link org.flinkcypher.store.Router} spreads a source's changes,
 * the {@link org.flinkcypher.store.Clock} says when snapshots close, and the {@link org.flinkcypher.store.GraphStore} turns
 * each snapshot's changes into exact retractions and insertions.
 */
package org.flinkcypher.store;
