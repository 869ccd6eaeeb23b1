/** Looks at data for people: drafts a definition from a folder, and counts what a graph holds. */
package org.flinkcypher.jobs.source.survey;
