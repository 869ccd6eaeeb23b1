/** A graph definition: which files and streams hold which tables. This package reads and checks the YAML, not the data. */
package org.flinkcypher.jobs.definition;
