package org.flinkcypher.ir;

import java.io.Serializable;
import java.util.Collection;
import java.util.List;

/** A label expression. On a relationship it tests the type. */
public sealed interface LabelTest extends Serializable {
    /** Holds for everything. */
    LabelTest NONE = new All(List.of());

    boolean holdsFor(Collection<?> labels);

    record Name(String name) implements LabelTest {
        @Override
        public boolean holdsFor(Collection<?> labels) {
            return labels.contains(name);
        }
    }

    /** {@code %}: any label at all. */
    record Wildcard() implements LabelTest {
        @Override
        public boolean holdsFor(Collection<?> labels) {
            return !labels.isEmpty();
        }
    }

    record Not(LabelTest operand) implements LabelTest {
        @Override
        public boolean holdsFor(Collection<?> labels) {
            return !operand.holdsFor(labels);
        }
    }

    record All(List<LabelTest> operands) implements LabelTest {
        @Override
        public boolean holdsFor(Collection<?> labels) {
            for (LabelTest operand : operands) {
                if (!operand.holdsFor(labels)) {
                    return false;
                }
            }
            return true;
        }
    }

    record Any(List<LabelTest> operands) implements LabelTest {
        @Override
        public boolean holdsFor(Collection<?> labels) {
            for (LabelTest operand : operands) {
                if (operand.holdsFor(labels)) {
                    return true;
                }
            }
            return false;
        }
    }
}
