package org.flinkcypher.error;

/** Two different keys were hashed to one id. Going on would take them for one element. */
public final class IdCollisionException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public IdCollisionException(String which) {
        super(which + " have the same 63-bit id. Give the table another name, which gives its keys other ids.");
    }
}
