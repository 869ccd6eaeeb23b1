package org.flinkcypher.operator;

import java.util.List;
import java.util.stream.IntStream;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;

/** The variables by which an operator's expressions name its columns. They make equal work look equal. */
public final class Layout {
    /** Above the ids of a query's own variables, which list expressions go on using for their items. */
    private static final int FIRST_ID = 1 << 30;

    private Layout() {}

    public static Variable column(int index) {
        return new Variable(FIRST_ID + index, "", Type.ANY);
    }

    /** Negative for a variable that is no column. */
    public static int indexOf(Variable variable) {
        return variable.id() - FIRST_ID;
    }

    public static List<Variable> columns(int width) {
        return IntStream.range(0, width).mapToObj(Layout::column).toList();
    }

    /** The columns that the expressions read, in ascending order. */
    public static int[] columnsRead(List<Expression> expressions) {
        return expressions.stream()
                .flatMap(expression -> Expressions.variables(expression).stream())
                .mapToInt(Layout::indexOf)
                .distinct()
                .sorted()
                .toArray();
    }

    /** The layout of a batch that holds just these columns. */
    public static List<Variable> of(int[] columns) {
        return IntStream.of(columns).mapToObj(Layout::column).toList();
    }
}
