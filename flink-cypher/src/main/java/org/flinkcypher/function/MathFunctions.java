package org.flinkcypher.function;

import static org.flinkcypher.function.Accepts.NUMBER;
import static org.flinkcypher.function.Accepts.STRING;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleUnaryOperator;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.ir.Type;
import org.flinkcypher.value.ValueText;

/** Numeric functions. They use {@link StrictMath}: a row must retract to the same bits on any machine. */
final class MathFunctions {
    /** No float has a digit further than this behind the point. */
    private static final int MAX_PRECISION = 400;

    private MathFunctions() {}

    static List<ScalarFunction> all() {
        return List.of(
                new ScalarFunction(
                        "abs",
                        List.of(NUMBER),
                        t -> List.of(Type.INTEGER, Type.FLOAT).contains(t.get(0)) ? t.get(0) : Type.NUMBER,
                        a -> a[0] instanceof Long whole
                                ? (Object) Math.absExact(whole)
                                : (Object) Math.abs(real(a[0]))),
                new ScalarFunction("sign", List.of(NUMBER), Type.INTEGER, a -> (long) Math.signum(real(a[0]))),
                new ScalarFunction("round", List.of(NUMBER, NUMBER, STRING), Type.FLOAT, MathFunctions::round)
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
                ofReal("ceil", Math::ceil),
                ofReal("floor", Math::floor),
                ofReal("sqrt", Math::sqrt),
                ofReal("exp", StrictMath::exp),
                ofReal("log", StrictMath::log),
                ofReal("log10", StrictMath::log10),
                ofReal("sin", StrictMath::sin),
                ofReal("cos", StrictMath::cos),
                ofReal("tan", StrictMath::tan),
                ofReal("cot", x -> 1 / StrictMath.tan(x)),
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

    private static double real(Object number) {
        return ((Number) number).doubleValue();
    }

    /** With no mode, ties go away from zero, except that rounding to a whole number takes them upwards. */
    private static Object round(Object[] arguments) {
        double value = real(arguments[0]);
        int precision = arguments.length > 1 ? (int) Math.min(real(arguments[1]), MAX_PRECISION) : 0;
        RoundingMode mode = arguments.length > 2 ? mode((String) arguments[2]) : RoundingMode.HALF_UP;
        if (precision < 0) {
            throw new EvaluationException("round() cannot take a negative precision");
        } else if (!Double.isFinite(value) || Math.abs(value) >= 0x1p52) {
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
        throw new EvaluationException("round() has no mode " + ValueText.brief(name)
                + ": use UP, DOWN, CEILING, FLOOR, HALF_UP, HALF_DOWN or HALF_EVEN");
    }
}
