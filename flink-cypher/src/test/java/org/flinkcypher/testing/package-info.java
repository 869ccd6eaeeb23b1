/** What judges the engine without using it: graphs for tests, a naive evaluator, and seeded random scenarios. */
package org.flinkcypher.testing;
