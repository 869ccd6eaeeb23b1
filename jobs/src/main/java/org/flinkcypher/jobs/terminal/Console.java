package org.flinkcypher.jobs.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/** A command's standard streams. Results go to {@link #out}, and everything else to standard error, all in UTF-8. */
public final class Console {
    private static final int BUFFER_BYTES = 1 << 16;

    private final InputStream in;
    private final OutputStream out;
    private final PrintStream err;
    private final boolean ofProcess;
    private volatile @Nullable ProgressLine progress;

    /** @param ofProcess whether these are the streams of the process, which alone can be terminals */
    public Console(InputStream in, OutputStream out, OutputStream err, boolean ofProcess) {
        this.in = in;
        this.err = new PrintStream(err, true, UTF_8);
        this.ofProcess = ofProcess;
        this.out =
                new BufferedOutputStream(new Results(writesTerminal() ? new PrintableLines(out) : out), BUFFER_BYTES);
    }

    /** The streams of this process. The launcher says which are terminals, since Java cannot tell them apart. */
    public static Console ofProcess() {
        return new Console(
                System.in, new FileOutputStream(FileDescriptor.out), new FileOutputStream(FileDescriptor.err), true);
    }

    /** False where the command is one of many in its process, as in tests. */
    public boolean isOfProcess() {
        return ofProcess;
    }

    public InputStream in() {
        return in;
    }

    /** Buffered. It throws {@link ClosedOutputException} where it is a pipe that nobody reads any more. */
    public OutputStream out() {
        return out;
    }

    /** Writes lines of text as the result, with no control characters in them. */
    public void print(String text) throws IOException {
        out.write((Printable.lines(text).stripTrailing() + "\n").getBytes(UTF_8));
        out.flush();
    }

    /** Tells the user something on standard error, with no control characters in it. */
    public void tell(String message) {
        ProgressLine line = progress;
        if (line != null) {
            line.println(Printable.lines(message));
        } else {
            err.println(Printable.lines(message));
        }
    }

    public void warn(String warning) {
        tell("warning: " + warning);
    }

    /** Shows {@code activity} on a terminal if it takes long, until the first result is written. */
    public void showProgress(Supplier<String> activity) {
        endProgress();
        if (isTerminal("err")) {
            progress = new ProgressLine(err, activity);
        }
    }

    public void endProgress() {
        ProgressLine line = progress;
        if (line != null) {
            line.stop();
            progress = null;
        }
    }

    public boolean readsTerminal() {
        return isTerminal("in");
    }

    public boolean writesTerminal() {
        return isTerminal("out");
    }

    /** The terminal behind standard output. Signals go to it, or stay with the command. */
    public Terminal openTerminal(boolean takesSignals) throws IOException {
        return TerminalBuilder.builder()
                .system(true)
                .systemOutput(TerminalBuilder.SystemOutput.SysOut)
                .encoding(UTF_8)
                .nativeSignals(takesSignals)
                .graphemeCluster(false)
                .dumb(true)
                .build();
    }

    private boolean isTerminal(String stream) {
        return ofProcess && Boolean.getBoolean("flinkcypher.terminal." + stream);
    }

    private final class Results extends OutputStream {
        private static final int FILE_TYPE = 0xf000;
        private static final int PIPE = 0x1000;
        private static final int SOCKET = 0xc000;

        private final OutputStream target;

        Results(OutputStream target) {
            this.target = target;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            endProgress();
            try {
                target.write(bytes, offset, length);
                target.flush();
            } catch (IOException e) {
                throw isPipe() ? new ClosedOutputException() : e;
            }
        }

        /** Java tells a closed pipe from a full disk only by a message in the user's language. */
        private boolean isPipe() throws IOException {
            if (!ofProcess) {
                return true;
            }
            int type = (Integer) Files.getAttribute(Path.of("/dev/stdout"), "unix:mode") & FILE_TYPE;
            return type == PIPE || type == SOCKET;
        }
    }
}
