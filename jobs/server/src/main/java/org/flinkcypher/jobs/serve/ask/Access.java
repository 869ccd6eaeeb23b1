package org.flinkcypher.jobs.serve.ask;

import java.util.Set;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Who may talk to a server, and how.
 *
 * @param password null only on loopback
 * @param tls null for plain connections
 * @param hostNames by which clients may name the server, besides its addresses and {@code localhost}
 */
public record Access(@Nullable Password password, @Nullable SSLContext tls, Set<String> hostNames) {}
