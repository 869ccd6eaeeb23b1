package org.flinkcypher.jobs.serve.bolt;

/** The tags of Bolt's messages, and the bytes with which a connection starts. */
final class Messages {
    static final int MAGIC = 0x6060B017;
    static final int MAJOR_VERSION = 5;
    static final int LAST_MINOR_VERSION = 4;

    static final int HELLO = 0x01;
    static final int GOODBYE = 0x02;
    static final int RESET = 0x0F;
    static final int RUN = 0x10;
    static final int BEGIN = 0x11;
    static final int COMMIT = 0x12;
    static final int ROLLBACK = 0x13;
    static final int DISCARD = 0x2F;
    static final int PULL = 0x3F;
    static final int TELEMETRY = 0x54;
    static final int ROUTE = 0x66;
    static final int LOGON = 0x6A;
    static final int LOGOFF = 0x6B;

    static final int SUCCESS = 0x70;
    static final int RECORD = 0x71;
    static final int IGNORED = 0x7E;
    static final int FAILURE = 0x7F;

    /** In HELLO, asks for decimals as they are. */
    static final String WANTS_DECIMALS = "flink_cypher_decimals";

    /** Among a plan's arguments, its whole text. */
    static final String PLAN_TEXT = "string-representation";

    private Messages() {}
}
