package org.flinkcypher.jobs.columnar;

import java.math.BigDecimal;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.flinkcypher.jobs.source.cell.DecimalCells;
import org.jspecify.annotations.Nullable;

/** Arrow's Java library has no vectors for decimal32 and decimal64. They are laid out as integers, and are loaded as such. */
final class NarrowDecimals {
    private static final String SCALE = "flink-cypher.scale";

    private NarrowDecimals() {}

    /** The field with integers in place of such decimals, at any depth. */
    static Field convert(org.apache.arrow.flatbuf.Field stored) {
        if (!holdsOne(stored)) {
            return Field.convertField(stored);
        }
        Decimal decimal = narrowType(stored);
        FieldType type = decimal == null
                ? new FieldType(stored.nullable(), ArrowType.getTypeForField(stored), dictionary(stored))
                : new FieldType(
                        stored.nullable(),
                        new ArrowType.Int(decimal.bitWidth(), true),
                        dictionary(stored),
                        Map.of(SCALE, Integer.toString(decimal.scale())));
        return new Field(
                stored.name(),
                type,
                IntStream.range(0, stored.childrenLength())
                        .mapToObj(child -> convert(stored.children(child)))
                        .toList());
    }

    private static boolean holdsOne(org.apache.arrow.flatbuf.Field stored) {
        return narrowType(stored) != null
                || IntStream.range(0, stored.childrenLength()).anyMatch(child -> holdsOne(stored.children(child)));
    }

    private static @Nullable Decimal narrowType(org.apache.arrow.flatbuf.Field stored) {
        return stored.typeType() == Type.Decimal
                        && stored.type(new Decimal()) instanceof Decimal decimal
                        && decimal.bitWidth() <= Long.SIZE
                ? decimal
                : null;
    }

    private static @Nullable DictionaryEncoding dictionary(org.apache.arrow.flatbuf.Field stored) {
        var encoding = stored.dictionary();
        if (encoding == null) {
            return null;
        }
        Int codes = encoding.indexType();
        return new DictionaryEncoding(
                encoding.id(),
                encoding.isOrdered(),
                codes == null ? null : new ArrowType.Int(codes.bitWidth(), codes.isSigned()));
    }

    static boolean standsForOne(Field field) {
        return field.getMetadata().containsKey(SCALE);
    }

    static ArrowCells.Reader reader(Field field, ArrowCells.Reader integers) {
        int scale = Integer.parseInt(field.getMetadata().getOrDefault(SCALE, "0"));
        return index -> integers.read(index) instanceof Long unscaled
                ? DecimalCells.checked(BigDecimal.valueOf(unscaled, scale))
                : null;
    }
}
