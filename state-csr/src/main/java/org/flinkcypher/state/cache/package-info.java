/** Where pages are kept, and the budget for those that are also held in memory. */
package org.flinkcypher.state.cache;
