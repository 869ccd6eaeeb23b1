package org.flinkcypher.operator;

import java.io.Serializable;
import java.util.function.UnaryOperator;
import org.flinkcypher.ir.Expression;

/** The settings of an operator, as a record: two that are equal and have the same inputs run as one. */
public interface OperatorSpec extends Serializable {
    Operator create(OperatorContext context);

    /** The same with each of its expressions changed. */
    default OperatorSpec mapExpressions(UnaryOperator<Expression> change) {
        return this;
    }
}
