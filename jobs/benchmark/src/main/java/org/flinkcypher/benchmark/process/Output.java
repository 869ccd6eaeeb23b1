package org.flinkcypher.benchmark.process;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;

/**
 * An engine's standard output. The engine shares its cores with this reader, so bytes are only stamped as they come, and
 * become lines when they are asked for.
 */
final class Output {
    private static final int READ_BYTES = 1 << 16;
    private static final Block END = new Block(0, new byte[0]);

    private final BlockingQueue<Block> blocks = new LinkedBlockingQueue<>();
    private final Thread reader;
    private Iterator<Child.Line> current = Collections.emptyIterator();

    /** Whole lines that came at one time. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Block(double seconds, byte[] bytes) {
        Stream<Child.Line> lines() {
            return new String(bytes, StandardCharsets.UTF_8).lines().map(text -> new Child.Line(seconds, text));
        }
    }

    Output(InputStream in, DoubleSupplier clock) {
        reader = new Thread(() -> read(in, clock));
        reader.setDaemon(true);
        reader.start();
    }

    /** The next line, or none at the end. */
    Optional<Child.Line> next(long millis) throws InterruptedException, TimeoutException {
        while (!current.hasNext()) {
            Block block = blocks.poll(millis, TimeUnit.MILLISECONDS);
            if (block == null) {
                throw new TimeoutException();
            } else if (block.equals(END)) {
                return Optional.empty();
            }
            current = block.lines().iterator();
        }
        return Optional.of(current.next());
    }

    /** Waits for the end of an output of which nothing has been taken. */
    Stream<Child.Line> all() throws InterruptedException {
        reader.join();
        return blocks.stream().flatMap(Block::lines);
    }

    private void read(InputStream in, DoubleSupplier clock) {
        byte[] buffer = new byte[READ_BYTES];
        int size = 0;
        try (in) {
            for (int count; (count = in.read(buffer, size, buffer.length - size)) > 0; ) {
                size += count;
                int whole = size;
                while (whole > 0 && buffer[whole - 1] != '\n') {
                    whole--;
                }
                blocks.add(new Block(clock.getAsDouble(), Arrays.copyOf(buffer, whole)));
                size -= whole;
                System.arraycopy(buffer, whole, buffer, 0, size);
                buffer = size < buffer.length ? buffer : Arrays.copyOf(buffer, 2 * size);
            }
        } catch (IOException killed) {
            // The output of a process that we have ended is not wanted.
        } finally {
            blocks.add(END);
        }
    }
}
