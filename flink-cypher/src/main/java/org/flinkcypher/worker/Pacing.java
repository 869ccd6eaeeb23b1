package org.flinkcypher.worker;

import java.util.function.BooleanSupplier;

/** How one plan shares its worker with the others. */
interface Pacing {
    /** Holds a stage until something is so. Meanwhile the plan's later stages go on. */
    void await(int stage, BooleanSupplier condition);

    /** Called often, wherever other plans may read and change the graph's indexes before this one goes on. */
    default void giveWay() {}
}
