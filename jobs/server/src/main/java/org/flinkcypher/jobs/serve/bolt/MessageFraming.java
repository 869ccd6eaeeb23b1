package org.flinkcypher.jobs.serve.bolt;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;

/** Sends and receives messages on a connection. Each is cut into chunks with two bytes of length, and ends with an empty one. */
final class MessageFraming {
    private static final int LARGEST_CHUNK = 0xFFFF;
    private static final int HEADER_BYTES = 2;

    private final InputStream in;
    private final DataOutputStream out;

    // What has come of the next message. It outlasts a read that times out.
    private final ByteArrayOutputStream message = new ByteArrayOutputStream();
    private int headerBytes;
    private int leftOfChunk;

    MessageFraming(InputStream in, OutputStream out) {
        this.in = new BufferedInputStream(in);
        this.out = new DataOutputStream(new BufferedOutputStream(out, LARGEST_CHUNK));
    }

    /** @throws SocketTimeoutException if the message is not whole yet, after which this can be called again */
    byte[] receive(int mostBytes) throws IOException {
        byte[] buffer = new byte[1024];
        while (true) {
            int read = in.read(buffer, 0, headerBytes < HEADER_BYTES ? 1 : Math.min(buffer.length, leftOfChunk));
            if (read < 0) {
                throw new EOFException("The connection was closed");
            } else if (headerBytes == HEADER_BYTES) {
                message.write(buffer, 0, read);
                leftOfChunk -= read;
            } else {
                leftOfChunk = leftOfChunk << 8 | Byte.toUnsignedInt(buffer[0]);
                headerBytes++;
                if (headerBytes == HEADER_BYTES && leftOfChunk > mostBytes - message.size()) {
                    throw new ProtocolException("A message has at most " + mostBytes + " bytes");
                } else if (headerBytes == HEADER_BYTES && leftOfChunk == 0 && message.size() > 0) {
                    byte[] whole = message.toByteArray();
                    message.reset();
                    headerBytes = 0;
                    return whole;
                }
            }
            headerBytes = headerBytes == HEADER_BYTES && leftOfChunk == 0 ? 0 : headerBytes;
        }
    }

    /** Whether more has come already, so that replies may wait to go out together. */
    boolean hasInput() throws IOException {
        return in.available() > 0;
    }

    void send(byte[] bytes) throws IOException {
        for (int from = 0; from < bytes.length; from += LARGEST_CHUNK) {
            int length = Math.min(LARGEST_CHUNK, bytes.length - from);
            out.writeShort(length);
            out.write(bytes, from, length);
        }
        out.writeShort(0);
    }

    void flush() throws IOException {
        out.flush();
    }
}
