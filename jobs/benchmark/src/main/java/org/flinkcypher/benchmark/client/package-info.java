/** What applications do with a server, timed from outside it. */
package org.flinkcypher.benchmark.client;
