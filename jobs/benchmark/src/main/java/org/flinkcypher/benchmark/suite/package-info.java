/** One class for each kind of measurement. */
package org.flinkcypher.benchmark.suite;
