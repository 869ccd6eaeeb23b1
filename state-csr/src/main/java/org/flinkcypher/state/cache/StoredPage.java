package org.flinkcypher.state.cache;

/** An immutable page, which any thread may turn into bytes. */
public interface StoredPage {
    byte[] bytes();

    /** A page that has been read back and not yet decoded. */
    record Bytes(byte[] bytes) implements StoredPage {}
}
