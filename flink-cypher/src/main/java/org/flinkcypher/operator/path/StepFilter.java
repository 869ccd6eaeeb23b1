package org.flinkcypher.operator.path;

import java.io.Serializable;
import java.util.List;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Variable;

/** A condition that prunes a search at each hop. Its layout names the columns of the start row and then the values that it is given. */
public record StepFilter(Expression predicate, List<Variable> layout) implements Serializable {
    public StepFilter {
        layout = List.copyOf(layout);
    }
}
