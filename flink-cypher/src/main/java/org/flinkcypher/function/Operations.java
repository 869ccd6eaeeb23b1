package org.flinkcypher.function;

import com.google.common.hash.Hashing;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.value.Decimals;
import org.flinkcypher.value.Equality;
import org.flinkcypher.value.KindKeys;
import org.flinkcypher.value.Magnitudes;
import org.flinkcypher.value.ValueCodec;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** What each operation gives for its operands' values. {@code AND} and {@code OR} need no such list, and are not here. */
public final class Operations {
    /** Does not keep the array. */
    public interface Body {
        @Nullable
        Object apply(@Nullable Object[] operands);
    }

    private Operations() {}

    public static Body of(Operation operation) {
        return switch (operation) {
            case XOR -> Operations::xor;
            case NOT -> unary(value -> Boolean.FALSE.equals(truth(value)));
            case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
                a -> Comparison.apply(operation, a[0], a[1]);
            case IS_NULL -> a -> a[0] == null;
            case IS_NOT_NULL -> a -> a[0] != null;
            case IN -> a -> Containers.in(a[0], a[1]);
            case STARTS_WITH -> ofStrings(String::startsWith);
            case ENDS_WITH -> ofStrings(String::endsWith);
            case CONTAINS -> ofStrings(String::contains);
            case MATCHES -> a -> Regex.matches(a[0], a[1]);
            case ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, POWER -> a -> Arithmetic.apply(operation, a[0], a[1]);
            case NEGATE -> unary(Arithmetic::negate);
            case INDEX -> a -> Containers.index(a[0], a[1]);
            case SLICE -> a -> Containers.slice(a[0], a[1], a[2]);
            case LIST -> Containers::list;
            case MAP -> Containers::map;
            case MAP_OF_PAIRS -> unary(Containers::mapOfPairs);
            case MERGE_MAPS -> Containers::merge;
            case OTHER_ENTRIES -> Containers::otherEntries;
            case NODE -> EntityValues::node;
            case RELATIONSHIP -> EntityValues::relationship;
            case PATH -> a -> EntityValues.path(a[0], a[1]);
            case NODE_ID -> unary(value -> EntityValues.asNode(value).id());
            case RELATIONSHIP_ID ->
                unary(value -> EntityValues.asRelationship(value).id());
            case START_ID -> unary(value -> EntityValues.asRelationship(value).start());
            case END_ID -> unary(value -> EntityValues.asRelationship(value).end());
            case HAS_TYPE -> a -> ValueTypes.has(a[0], (List<?>) Objects.requireNonNull(a[1]));
            case LABEL_NAMES -> a -> Containers.labelNames(a[0]);
            case ALL_REDUCE -> a -> Containers.index(a[0], 1L);
            case READING -> a -> IsoText.reading(a[0], ((Number) Objects.requireNonNull(a[1])).intValue());
            case READING_KEY -> unary(IsoText::key);
            case JOIN_KEY -> a -> Equality.joinKey(a[0]);
            case CANONICAL -> a -> Equality.canonical(a[0]);
            case FINGERPRINT -> Operations::fingerprint;
            case CEILING_MILLIS -> a -> ceilingMillis(a[0]);
            case WEIGHT -> a -> weight(a[0] != null ? a[0] : a[1], a[2]);
            case RAISE ->
                a -> {
                    throw DeferredFailure.toException((List<?>) Objects.requireNonNull(a[0]));
                };
            case COMPARABLE_KIND -> unary(Comparison::kindOf);
            case SORT_KEY -> a -> Magnitudes.sortKey(Magnitudes.of(a[0]));
            case KIND_KEY -> a -> KindKeys.of(a[0]);
            case STAYS_IN_ORDER -> a -> KindKeys.staysInOrder(a[0], a[1]);
            case AT_MOST_ABOVE -> a -> Magnitudes.of(a[0]) <= Magnitudes.plus(Magnitudes.of(a[1]), Magnitudes.of(a[2]));
            case AND, OR, NOW, IN_NODE_SET, CLOCK_READING, TRY, FAILURE ->
                throw new IllegalArgumentException(operation + " is not a function of values");
        };
    }

    /** A condition's value: a boolean or null as it is, and for a list whether it has an item. */
    public static @Nullable Boolean truth(@Nullable Object value) {
        if (value == null || value instanceof Boolean) {
            return (Boolean) value;
        } else if (value instanceof List<?> list) {
            return !list.isEmpty();
        }
        throw new EvaluationException(
                ErrorCode.TYPE_MISMATCH, "Expected a boolean, but got " + ValueText.describe(value));
    }

    private static Body unary(UnaryOperator<Object> body) {
        return a -> a[0] == null ? null : body.apply(a[0]);
    }

    private static Body ofStrings(BiPredicate<String, String> test) {
        return a ->
                a[0] instanceof String left && a[1] instanceof String right ? (Object) test.test(left, right) : null;
    }

    private static @Nullable Object xor(@Nullable Object[] operands) {
        Boolean odd = false;
        for (Object operand : operands) {
            Boolean truth = truth(operand);
            odd = (odd == null || truth == null) ? null : Boolean.valueOf(odd ^ truth);
        }
        return odd;
    }

    private static Object weight(@Nullable Object value, @Nullable Object key) {
        if (value instanceof Number number && number.doubleValue() >= 0) {
            return number.doubleValue();
        }
        throw new EvaluationException(
                ErrorCode.INVALID_ARGUMENT,
                "A relationship's weight '" + key + "' must be a number that is not negative, but is "
                        + ValueText.brief(value)
                        + (value == null ? ". Give a default weight as the fifth argument" : ""));
    }

    private static Object fingerprint(@Nullable Object[] operands) {
        ByteArrayDataOutput bytes = ByteStreams.newDataOutput();
        try {
            for (Object operand : operands) {
                ValueCodec.INSTANCE.writeNullable(operand, bytes);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        byte[] kept = new byte[16];
        Hashing.sha256().hashBytes(bytes.toByteArray()).writeBytesTo(kept, 0, kept.length);
        return Base64.getEncoder().withoutPadding().encodeToString(kept);
    }

    /** Saturates: a time beyond the range of the clock is before or after all of it. */
    private static @Nullable Object ceilingMillis(@Nullable Object value) {
        if (value instanceof ZonedDateTime time) {
            Instant instant = time.toInstant();
            if (Math.abs(instant.getEpochSecond()) >= Long.MAX_VALUE / 1000) {
                return instant.getEpochSecond() < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
            }
            return instant.plusNanos(999_999).toEpochMilli();
        } else if (value instanceof BigDecimal number) {
            return Decimals.narrowed(number.setScale(0, RoundingMode.CEILING)) instanceof Long millis
                    ? millis
                    : number.signum() < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
        } else if (value instanceof Double number) {
            return number.isNaN() ? null : (Object) (long) Math.ceil(number);
        }
        return value instanceof Long ? value : null;
    }
}
