/** Rewrites that bring a query into its normal form, so that its phrasing does not decide its plan. */
@NullMarked
package org.flinkcypher.plan.rule;

import org.jspecify.annotations.NullMarked;
