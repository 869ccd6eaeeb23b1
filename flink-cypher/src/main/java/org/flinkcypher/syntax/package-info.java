/** Reads a query's text into a parse tree, and says in plain words what is wrong with text that is no query. */
package org.flinkcypher.syntax;
