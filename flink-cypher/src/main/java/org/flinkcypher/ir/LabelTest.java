package org.flinkcypher.ir;

import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** A label expression. On a relationship it tests the type. */
public sealed interface LabelTest extends Serializable {
    /** Holds for everything. */
    LabelTest NONE = new All(List.of());

    boolean holdsFor(Collection<?> labels);

    static LabelTest both(LabelTest one, LabelTest other) {
        return allOf(List.of(one, other));
    }

    static LabelTest allOf(List<LabelTest> tests) {
        List<LabelTest> different =
                tests.stream().filter(test -> !test.equals(NONE)).distinct().toList();
        return different.size() == 1 ? different.get(0) : new All(different);
    }

    static LabelTest anyOf(List<LabelTest> tests) {
        List<LabelTest> different = tests.stream()
                .flatMap(test -> test instanceof Any any ? any.operands().stream() : Stream.of(test))
                .distinct()
                .toList();
        return different.size() == 1 ? different.get(0) : new Any(different);
    }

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
