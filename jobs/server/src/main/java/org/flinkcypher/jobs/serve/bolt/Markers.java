package org.flinkcypher.jobs.serve.bolt;

/** The first byte of a PackStream value. One of a sized kind is followed by its two larger forms. */
final class Markers {
    static final int TINY_STRING = 0x80;
    static final int TINY_LIST = 0x90;
    static final int TINY_MAP = 0xA0;
    static final int STRUCTURE = 0xB0;
    static final int NULL = 0xC0;
    static final int FLOAT = 0xC1;
    static final int FALSE = 0xC2;
    static final int TRUE = 0xC3;
    static final int INT_8 = 0xC8;
    static final int INT_16 = 0xC9;
    static final int INT_32 = 0xCA;
    static final int INT_64 = 0xCB;
    static final int BYTES = 0xCC;
    static final int STRING = 0xD0;
    static final int LIST = 0xD4;
    static final int MAP = 0xD8;
    static final int LEAST_TINY_INT = -16;

    private Markers() {}
}
