/** Resolves a parsed query's names, checks its types and lowers it to the few forms of {@code ir}. */
package org.flinkcypher.semantics;
