/** The named CSRs and tables of one subtask. */
package org.flinkcypher.state.page;
