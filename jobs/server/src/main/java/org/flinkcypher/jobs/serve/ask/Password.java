package org.flinkcypher.jobs.serve.ask;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Uninterruptibles;
import java.security.MessageDigest;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The one password of a server. Any user name goes with it. */
public final class Password {
    /** Slows guessing down: wrong attempts take turns, whichever connection they come on. */
    private static final Duration PENALTY = Duration.ofMillis(100);

    private final byte[] digest;

    public Password(String text) {
        digest = digest(text);
    }

    /** @throws Refusal unless it is the password */
    public void check(@Nullable String given) {
        if (given != null && MessageDigest.isEqual(digest, digest(given))) {
            return;
        } else if (given != null) {
            synchronized (this) {
                Uninterruptibles.sleepUninterruptibly(PENALTY);
            }
        }
        throw new Refusal(
                Refusal.Reason.UNAUTHORIZED,
                given == null ? "This server needs its password." : "The password is wrong.");
    }

    private static byte[] digest(String text) {
        return Hashing.sha256().hashString(text, UTF_8).asBytes();
    }
}
