package org.flinkcypher.operator;

import java.io.Serializable;

/** The settings of an operator, as a record: two that are equal and have the same inputs run as one. */
public interface OperatorSpec extends Serializable {
    Operator create(OperatorContext context);
}
