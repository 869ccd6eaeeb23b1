package org.flinkcypher.graph;

import java.nio.ByteBuffer;
import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/**
 * SHA-256 over a table's name and the parts of one key after another, without making any object. Ids are stored, so the
 * bytes that are hashed must never change:
 *
 * <pre>
 * text:    its length (4 bytes, little-endian), then its UTF-16 units (big-endian)
 * integer: -1 (4 bytes), then its value (8 bytes, little-endian)
 * </pre>
 *
 * UTF-16 units are hashed, since an encoder would turn all unpaired surrogates into one character.
 */
final class KeyDigest {
    private final MessageDigest sha256;
    private final ByteBuffer digest;
    private final int tableBytes;
    private byte[] input = new byte[128];
    private char[] units = new char[64];
    private int size;

    KeyDigest(String table) {
        try {
            sha256 = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
        digest = ByteBuffer.allocate(sha256.getDigestLength());
        add(table);
        tableBytes = size;
    }

    void add(long integer) {
        reserve(Integer.BYTES + Long.BYTES);
        putLittleEndian(-1, Integer.BYTES);
        putLittleEndian(integer, Long.BYTES);
    }

    void add(String text) {
        int length = text.length();
        reserve(Integer.BYTES + length * Character.BYTES);
        putLittleEndian(length, Integer.BYTES);
        units = units.length < length ? new char[length] : units;
        text.getChars(0, length, units, 0);
        byte[] bytes = input;
        int at = size;
        for (int i = 0; i < length; i++) {
            char unit = units[i];
            bytes[at++] = (byte) (unit >>> Byte.SIZE);
            bytes[at++] = (byte) unit;
        }
        size = at;
    }

    /** Hashes the parts so far, and starts the next key. */
    void finish() {
        sha256.update(input, 0, size);
        size = tableBytes;
        try {
            sha256.digest(digest.array(), 0, digest.capacity());
        } catch (DigestException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    /** 64 bits of the last hash. */
    long word(int index) {
        return digest.getLong(index * Long.BYTES);
    }

    private void reserve(int bytes) {
        if (bytes > input.length - size) {
            input = Arrays.copyOf(input, size + bytes);
        }
    }

    private void putLittleEndian(long value, int bytes) {
        for (int i = 0; i < bytes; i++) {
            input[size++] = (byte) (value >>> (i * Byte.SIZE));
        }
    }
}
