package org.flinkcypher.function;

import java.time.DateTimeException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.ir.Type;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** A function's signature, for checking a query, and its body. */
public final class ScalarFunction {
    /** Sees only arguments of the kinds it accepts, and no nulls unless it has asked for them. */
    interface Body {
        @Nullable
        Object apply(Object[] arguments);
    }

    private final String name;
    private final List<Accepts> parameters;
    private final Function<List<Type>, Type> result;
    private final Body body;
    private int minArguments;
    private int maxArguments;
    private boolean deterministic = true;
    private boolean seesNulls;
    private boolean readsProperties;
    private @Nullable Object forNull;

    ScalarFunction(String name, List<Accepts> parameters, Function<List<Type>, Type> result, Body body) {
        this.name = name;
        this.parameters = parameters;
        this.result = result;
        this.body = body;
        this.minArguments = parameters.size();
        this.maxArguments = parameters.size();
    }

    ScalarFunction(String name, List<Accepts> parameters, Type result, Body body) {
        this(name, parameters, types -> result, body);
    }

    ScalarFunction requiring(int arguments) {
        minArguments = arguments;
        return this;
    }

    ScalarFunction repeatingLast() {
        maxArguments = Integer.MAX_VALUE;
        return this;
    }

    ScalarFunction seeingNulls() {
        seesNulls = true;
        return this;
    }

    /** What it gives, in place of null, where an argument is null. */
    ScalarFunction forNull(Object result) {
        forNull = result;
        return this;
    }

    ScalarFunction readingProperties() {
        readsProperties = true;
        return this;
    }

    /** Whether it may read any property of a node or relationship anywhere in its arguments. */
    public boolean readsProperties() {
        return readsProperties;
    }

    /** An argument that may be left out. */
    static <T> T optional(Object[] arguments, int index, Class<T> type, T absent) {
        return index < arguments.length && arguments[index] != null ? type.cast(arguments[index]) : absent;
    }

    ScalarFunction random() {
        deterministic = false;
        return this;
    }

    /** As the manual spells it, such as {@code toUpper}. */
    public String name() {
        return name;
    }

    public int minArguments() {
        return minArguments;
    }

    /** {@link Integer#MAX_VALUE} where there is no bound. */
    public int maxArguments() {
        return maxArguments;
    }

    public boolean deterministic() {
        return deterministic;
    }

    /** False where no value of the type, null aside, would do as that argument. */
    public boolean accepts(int argument, Type type) {
        return parameter(argument).admits(type);
    }

    /** For messages, such as "a string or a list". */
    public String expects(int argument) {
        return parameter(argument).description();
    }

    public Type resultType(List<Type> arguments) {
        return result.apply(arguments);
    }

    /** May overwrite the array, and does not keep it. */
    public @Nullable Object apply(@Nullable Object... arguments) {
        if (!seesNulls && Arrays.asList(arguments).contains(null)) {
            return forNull;
        }
        for (int i = 0; i < arguments.length; i++) {
            Object given = arguments[i];
            if (given == null) {
                continue;
            }
            arguments[i] = parameter(i).take(given);
            if (arguments[i] == null) {
                throw new EvaluationException(
                        ErrorCode.TYPE_MISMATCH,
                        name + "() expects " + expects(i) + ", but got " + ValueText.describe(given));
            }
        }
        try {
            return body.apply(arguments);
        } catch (DateTimeException | IllegalArgumentException e) {
            throw new EvaluationException(ErrorCode.INVALID_ARGUMENT, name + "(): " + e.getMessage());
        } catch (ArithmeticException e) {
            throw new EvaluationException(ErrorCode.VALUE_OUT_OF_RANGE, name + "(): the result is out of range");
        }
    }

    private Accepts parameter(int argument) {
        return parameters.get(Math.min(argument, parameters.size() - 1));
    }
}
