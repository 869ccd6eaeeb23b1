package org.flinkcypher.jobs.serve.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.InetAddresses;
import java.util.Base64;
import java.util.Locale;
import java.util.Objects;
import org.flinkcypher.jobs.serve.ask.Access;
import org.flinkcypher.jobs.serve.ask.Password;
import org.flinkcypher.jobs.serve.ask.Refusal;
import org.jspecify.annotations.Nullable;

/** Keeps out the pages of other sites, which a browser lets talk to loopback, and all who lack the password. */
record Guard(Access access) {
    private static final String POLICY =
            "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    void admit(Call call) {
        call.setHeader("Content-Security-Policy", POLICY);
        call.setHeader("X-Content-Type-Options", "nosniff");
        call.setHeader("Cache-Control", "no-store");
        String host = Objects.requireNonNullElse(call.header("Host"), "");
        String origin = call.header("Origin");
        if (!isOwnName(host)) {
            throw new Refusal(
                    Refusal.Reason.FORBIDDEN, "The server does not go by that name. Add it with --allow-host.");
        }
        // Behind a proxy that ends TLS, the page's scheme is not the server's.
        if ((origin != null
                        && !origin.equalsIgnoreCase("http://" + host)
                        && !origin.equalsIgnoreCase("https://" + host))
                || isEmbeddedElsewhere(call)) {
            throw new Refusal(Refusal.Reason.FORBIDDEN, "The server takes no calls from the pages of other sites.");
        }
        Password password = access.password();
        if (password != null) {
            password.check(passwordIn(call.header("Authorization")));
        }
    }

    /** Another site can point a name of its own at this server, and so become its origin. It cannot do that with an address. */
    private boolean isOwnName(String host) {
        String name = host.replaceFirst(":\\d*$", "").toLowerCase(Locale.ROOT);
        return name.equals("localhost")
                || InetAddresses.isUriInetAddress(name)
                || access.hostNames().contains(name);
    }

    /** A script or image of another page sends no origin. A link to the console is fine. */
    private static boolean isEmbeddedElsewhere(Call call) {
        String site = call.header("Sec-Fetch-Site");
        return site != null
                && !site.equals("same-origin")
                && !site.equals("none")
                && !call.path().isEmpty();
    }

    private static @Nullable String passwordIn(@Nullable String authorization) {
        String[] parts = Objects.requireNonNullElse(authorization, "").split(" +", 2);
        if (parts.length < 2) {
            return null;
        } else if (!parts[0].equalsIgnoreCase("Basic")) {
            return parts[0].equalsIgnoreCase("Bearer") ? parts[1] : null;
        }
        try {
            String pair = new String(Base64.getDecoder().decode(parts[1]), UTF_8);
            return pair.substring(pair.indexOf(':') + 1);
        } catch (IllegalArgumentException notBase64) {
            return null;
        }
    }
}
