/** A paged hash table of rows with mutable cells. */
package org.flinkcypher.state.table;
