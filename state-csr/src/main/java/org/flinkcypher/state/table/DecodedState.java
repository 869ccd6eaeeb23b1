package org.flinkcypher.state.table;

import org.flinkcypher.state.column.Footprint;
import org.flinkcypher.state.column.ObjectCodec;

/** A cell's mutable object, with the size for which the cache has been charged. */
record DecodedState(Object state, long retainedBytes) implements Footprint {
    EncodedState encode(ObjectCodec codec) {
        return EncodedState.of(state, codec);
    }
}
