/** What Cypher's scalar functions and operators give for given values, and the limits on what they build. */
package org.flinkcypher.function;
