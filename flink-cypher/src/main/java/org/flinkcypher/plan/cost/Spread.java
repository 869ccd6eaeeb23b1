package org.flinkcypher.plan.cost;

import org.flinkcypher.ir.Variable;
import org.jspecify.annotations.Nullable;

/**
 * How the values of one variable are spread over some rows.
 *
 * @param domain how many values it could have
 * @param present at most how many it does have
 * @param skew how many more rows than the mean share the value of a row taken at random
 * @param changeSkew the same for the rows that change
 * @param owner the id on which it depends, if it is a property
 * @param isOfRareKind whether its values are the nodes of a rare kind, which may well be hubs, or that kind
 */
record Spread(
        double domain,
        double present,
        double skew,
        double changeSkew,
        @Nullable Variable owner,
        Statistics.@Nullable Source source,
        boolean isOfRareKind) {
    Spread(
            double domain,
            double present,
            double skew,
            double changeSkew,
            @Nullable Variable owner,
            Statistics.@Nullable Source source) {
        this(domain, present, skew, changeSkew, owner, source, false);
    }

    static Spread even(double values) {
        return new Spread(values, values, 1, 1, null, null);
    }

    Spread atMost(double values) {
        return values >= present ? this : new Spread(domain, values, skew, changeSkew, owner, source, isOfRareKind);
    }

    Spread skewed(double ofRows, double ofChanges) {
        return new Spread(domain, present, ofRows, ofChanges, owner, source, isOfRareKind);
    }

    Spread ofRareKind(double ofChanges) {
        return new Spread(domain, present, skew, Math.max(changeSkew, ofChanges), owner, source, true);
    }

    /**
     * How many more pairs two sides make than if both were even. The hubs of one side need not be those of the other, but
     * often are, so this is near the most that it can be, and 1 where either is even.
     */
    static double meeting(double skew, double otherSkew) {
        return Math.min(Math.sqrt(skew * otherSkew), Math.pow(Math.min(skew, otherSkew), 2));
    }

    /** The same where one side has only some of the values: halfway between their being usual ones and the other's hubs. */
    static double picking(double rows, Spread few, Spread other) {
        double share = Math.min(1, Math.max(1, Math.min(rows, few.present)) / few.domain);
        return Math.sqrt(Math.min(other.skew, 1 / share));
    }
}
