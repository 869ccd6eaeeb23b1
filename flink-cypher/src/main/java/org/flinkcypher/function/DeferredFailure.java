package org.flinkcypher.function;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;

/**
 * An error as a value. A condition may be tested long before its row is known to match. If it fails then, the row
 * carries the error, which is raised only if the row turns out to be a match.
 *
 * <p>The value is a list: the name of the site, the code, the message, and the ids of the nodes to blame.
 */
public final class DeferredFailure {
    private static final int FIRST_CULPRIT = 3;

    private DeferredFailure() {}

    public static List<Object> of(String site, EvaluationException error, List<Object> culprits) {
        List<Object> value =
                new ArrayList<>(List.of(site, error.code().name(), error.error().message()));
        value.addAll(culprits);
        return value;
    }

    /**
     * Names the parts of an expression that an error can point at: {@code / 1} is its second division. The names stay
     * the same when the planner replaces properties by columns.
     */
    public static Map<String, Expression> sites(Expression expression) {
        Map<String, Expression> sites = new LinkedHashMap<>();
        Multiset<String> seen = HashMultiset.create();
        Expressions.walk(expression, part -> {
            String name = part instanceof Expression.Operate operate
                    ? operate.operation().name()
                    : part instanceof Expression.Call call
                            ? call.function()
                            : part instanceof Expression.Property property ? "." + property.key() : null;
            if (name != null) {
                sites.put(name + " " + seen.add(name, 1), part);
            }
        });
        return sites;
    }

    static EvaluationException toException(List<?> value) {
        return new EvaluationException(ErrorCode.valueOf((String) value.get(1)), (String) value.get(2))
                .blaming(
                        value.stream().skip(FIRST_CULPRIT).map(Long.class::cast).toList());
    }
}
