/** Programs that measure, through the library API, what the command line does not show. */
package org.flinkcypher.benchmark.probe;
