package org.flinkcypher.function;

import static org.flinkcypher.function.Accepts.NUMBER;
import static org.flinkcypher.function.Accepts.STRING;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleUnaryOperator;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.ir.Type;
import org.flinkcypher.value.Decimals;
import org.flinkcypher.value.ValueText;

/** Numeric functions. They use {@link StrictMath}: a row must retract to the same bits on any machine. */
final class MathFunctions {

    private MathFunctions() {}

    static List<ScalarFunction> all() {
        return List.of(
                new ScalarFunction(
                        "abs", List.of(NUMBER), t -> t.get(0).isNumber() ? t.get(0) : Type.NUMBER, a -> abs(a[0])),
                new ScalarFunction(
                        "sign",
                        List.of(NUMBER),
                        Type.INTEGER,
                        a -> a[0] instanceof BigDecimal decimal
                                ? (long) decimal.signum()
                                : (long) Math.signum(real(a[0]))),
                new ScalarFunction(
                                "round",
                                List.of(NUMBER, NUMBER, STRING),
                                MathFunctions::roundedType,
                                MathFunctions::round)
                        .requiring(1),
                new ScalarFunction("isNaN", List.of(NUMBER), Type.BOOLEAN, a -> Double.isNaN(real(a[0]))),
                new ScalarFunction(
                        "atan2", List.of(NUMBER, NUMBER), Type.FLOAT, a -> StrictMath.atan2(real(a[0]), real(a[1]))),
                new ScalarFunction("pi", List.of(), Type.FLOAT, a -> Math.PI),
                new ScalarFunction("e", List.of(), Type.FLOAT, a -> Math.E),
                new ScalarFunction(
                                "rand",
                                List.of(),
                                Type.FLOAT,
                                a -> ThreadLocalRandom.current().nextDouble())
                        .random(),
                toWhole("ceil", Math::ceil, RoundingMode.CEILING),
                toWhole("floor", Math::floor, RoundingMode.FLOOR),
                ofReal("sqrt", Math::sqrt),
                ofReal("exp", StrictMath::exp),
                ofReal("log", StrictMath::log),
                ofReal("log10", StrictMath::log10),
                ofReal("sin", StrictMath::sin),
                ofReal("cos", StrictMath::cos),
                ofReal("tan", StrictMath::tan),
                ofReal("cot", x -> 1 / StrictMath.tan(x)),
                ofReal("sinh", StrictMath::sinh),
                ofReal("cosh", StrictMath::cosh),
                ofReal("tanh", StrictMath::tanh),
                ofReal("coth", x -> x == 0 ? Double.NaN : 1 / StrictMath.tanh(x)),
                ofReal("asin", StrictMath::asin),
                ofReal("acos", StrictMath::acos),
                ofReal("atan", StrictMath::atan),
                ofReal("haversin", x -> (1 - StrictMath.cos(x)) / 2),
                ofReal("degrees", StrictMath::toDegrees),
                ofReal("radians", StrictMath::toRadians));
    }

    private static ScalarFunction ofReal(String name, DoubleUnaryOperator body) {
        return new ScalarFunction(name, List.of(NUMBER), Type.FLOAT, a -> body.applyAsDouble(real(a[0])));
    }

    private static ScalarFunction toWhole(String name, DoubleUnaryOperator ofFloat, RoundingMode mode) {
        return new ScalarFunction(
                name,
                List.of(NUMBER),
                MathFunctions::roundedType,
                a -> a[0] instanceof BigDecimal decimal
                        ? decimal.setScale(0, mode)
                        : (Object) ofFloat.applyAsDouble(real(a[0])));
    }

    /** A decimal is rounded to a decimal, and any other number to a float. */
    private static Type roundedType(List<Type> arguments) {
        return switch (arguments.get(0).kind()) {
            case NULL, INTEGER, FLOAT -> Type.FLOAT;
            case DECIMAL -> Type.DECIMAL;
            default -> Type.NUMBER;
        };
    }

    private static Object abs(Object number) {
        if (number instanceof Long whole) {
            return Math.absExact(whole);
        }
        return number instanceof BigDecimal decimal ? decimal.abs() : (Object) Math.abs(real(number));
    }

    private static double real(Object number) {
        return ((Number) number).doubleValue();
    }

    /** With no mode, ties go away from zero, except that rounding a float to a whole number takes them upwards. */
    private static Object round(Object[] arguments) {

        int precision = arguments.length > 1 ? (int) Math.min(real(arguments[1]), Decimals.MAX_DIGITS) : 0;
        RoundingMode mode = arguments.length > 2 ? mode((String) arguments[2]) : RoundingMode.HALF_UP;
        if (precision < 0) {
            throw new EvaluationException(ErrorCode.INVALID_ARGUMENT, "round() cannot take a negative precision");
        } else if (arguments[0] instanceof BigDecimal decimal) {
            return Decimals.checked(decimal.setScale(precision, mode));
        }
        double value = real(arguments[0]);
        if (!Double.isFinite(value) || Math.abs(value) >= 0x1p52) {
            return value;
        } else if (precision == 0 && arguments.length < 3) {
            return (double) Math.round(value);
        }
        return BigDecimal.valueOf(value).setScale(precision, mode).doubleValue();
    }

    private static RoundingMode mode(String name) {
        for (RoundingMode mode : RoundingMode.values()) {
            if (mode != RoundingMode.UNNECESSARY && mode.name().equals(name)) {
                return mode;
            }
        }
        throw new EvaluationException(
                ErrorCode.INVALID_ARGUMENT,
                "round() has no mode " + ValueText.brief(name)
                        + ": use UP, DOWN, CEILING, FLOOR, HALF_UP, HALF_DOWN or HALF_EVEN");
    }
}
