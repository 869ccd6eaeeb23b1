package org.flinkcypher.operator;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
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
        Variable[] columns = new Variable[width];
        Arrays.setAll(columns, Layout::column);
        return List.of(columns);
    }

    /** The columns that the expressions read, in ascending order. */
    public static int[] columnsRead(List<Expression> expressions) {
        BitSet read = new BitSet();
        for (Expression expression : expressions) {
            if (expression instanceof Expression.Read column) {
                read.set(indexOf(column.variable()));
            } else if (!(expression instanceof Expression.Literal)) {
                Expressions.variables(expression).forEach(variable -> read.set(indexOf(variable)));
            }
        }
        return read.stream().toArray();
    }

    /** The layout of a batch that holds just these columns. */
    public static List<Variable> of(int[] columns) {
        Variable[] layout = new Variable[columns.length];
        Arrays.setAll(layout, place -> column(columns[place]));
        return List.of(layout);
    }
}
