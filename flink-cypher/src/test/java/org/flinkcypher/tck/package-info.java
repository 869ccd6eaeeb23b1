/** Runs the read-only scenarios of the openCypher Technology Compatibility Kit. */
package org.flinkcypher.tck;
