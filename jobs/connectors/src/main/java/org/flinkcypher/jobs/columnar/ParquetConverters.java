package org.flinkcypher.jobs.columnar;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.jspecify.annotations.Nullable;

/** Assembles Cypher values from Parquet's records. */
final class ParquetConverters {
    private ParquetConverters() {}

    /** Where a converter puts what it has read. */
    interface Target {
        void set(@Nullable Object value);

        default void setLong(long value) {
            set(value);
        }

        /** Notes a bad value. Reading goes on, to keep the columns in step. */
        void fail(BadDataException bad);
    }

    static org.flinkcypher.ir.Type typeOf(Type field) {
        return field.isRepetition(Type.Repetition.REPEATED) ? Cells.listType(typeOfOne(field)) : typeOfOne(field);
    }

    private static org.flinkcypher.ir.Type typeOfOne(Type field) {
        if (field.isPrimitive()) {
            return ParquetScalar.of(field.asPrimitiveType()).type();
        } else if (!(field.getLogicalTypeAnnotation() instanceof ListLogicalTypeAnnotation)) {
            return org.flinkcypher.ir.Type.STORED;
        }
        Type repeated = field.asGroupType().getType(0);
        return Cells.listType(
                ListConverter.isElement(field.asGroupType(), repeated)
                        ? typeOfOne(repeated)
                        : typeOf(repeated.asGroupType().getType(0)));
    }

    private static Converter of(Type type, Target target) {
        if (type.isPrimitive()) {
            return ParquetScalar.of(type.asPrimitiveType()).converter(target);
        }
        GroupType group = type.asGroupType();
        LogicalTypeAnnotation annotation = group.getLogicalTypeAnnotation();
        if (annotation instanceof ListLogicalTypeAnnotation) {
            return new ListConverter(group, target);
        }
        if (annotation instanceof MapLogicalTypeAnnotation || annotation instanceof MapKeyValueTypeAnnotation) {
            return new MapConverter(group, target);
        }
        return new StructConverter(group, target);
    }

    private static Target inner(Target outer, Consumer<@Nullable Object> setter) {
        return new Target() {
            @Override
            public void set(@Nullable Object value) {
                setter.accept(value);
            }

            @Override
            public void fail(BadDataException bad) {
                outer.fail(bad);
            }
        };
    }

    /** Hands each field of a group to its own target. A repeated field is a list. */
    static class Fields extends GroupConverter {
        private final Converter[] converters;
        private final List<Runnable> listEndings = new ArrayList<>();

        Fields(GroupType group, Function<String, Target> targets) {
            converters = new Converter[group.getFieldCount()];
            for (int i = 0; i < converters.length; i++) {
                Type field = group.getType(i);
                Target target = targets.apply(field.getName());
                if (field.isRepetition(Type.Repetition.REPEATED)) {
                    List<@Nullable Object> items = new ArrayList<>();
                    converters[i] = of(field, inner(target, items::add));
                    listEndings.add(() -> {
                        target.set(new ArrayList<>(items));
                        items.clear();
                    });
                } else {
                    converters[i] = of(field, target);
                }
            }
        }

        @Override
        public Converter getConverter(int field) {
            return converters[field];
        }

        @Override
        public void start() {}

        @Override
        public void end() {
            listEndings.forEach(Runnable::run);
        }
    }

    /** Gives a group as a map, which leaves out the fields that are null. */
    private static final class StructConverter extends Fields {
        private final Map<String, @Nullable Object> values;
        private final Target target;

        StructConverter(GroupType group, Target target) {
            this(group, target, new LinkedHashMap<>());
        }

        private StructConverter(GroupType group, Target target, Map<String, @Nullable Object> values) {
            super(group, name -> inner(target, value -> values.put(name, value)));
            this.values = values;
            this.target = target;
        }

        @Override
        public void end() {
            super.end();
            target.set(new LinkedHashMap<>(values));
            values.clear();
        }
    }

    private static final class ListConverter extends GroupConverter {
        private final Converter item;
        private final Target target;
        private List<@Nullable Object> items = new ArrayList<>();

        ListConverter(GroupType list, Target target) {
            this.target = target;
            Type repeated = list.getType(0);
            item = isElement(list, repeated)
                    ? of(repeated, inner(target, value -> items.add(value)))
                    : new Fields(repeated.asGroupType(), name -> inner(target, this::setLast)) {
                        @Override
                        public void start() {
                            items.add(null);
                        }
                    };
        }

        /** Older writers repeat the element itself, where newer ones repeat a group around it. */
        private static boolean isElement(GroupType list, Type repeated) {
            return repeated.isPrimitive()
                    || repeated.asGroupType().getFieldCount() > 1
                    || repeated.getName().equals("array")
                    || repeated.getName().equals(list.getName() + "_tuple");
        }

        private void setLast(@Nullable Object value) {
            items.set(items.size() - 1, value);
        }

        @Override
        public Converter getConverter(int field) {
            return item;
        }

        @Override
        public void start() {
            items = new ArrayList<>();
        }

        @Override
        public void end() {
            target.set(items);
        }
    }

    private static final class MapConverter extends GroupConverter {
        private final Converter entry;
        private final Target target;
        private Map<String, @Nullable Object> entries = new LinkedHashMap<>();

        MapConverter(GroupType map, Target target) {
            this.target = target;
            GroupType pair = map.getType(0).asGroupType();
            entry = new StructConverter(pair, inner(target, read -> {
                if (read instanceof Map<?, ?> fields) {
                    entries.put(
                            String.valueOf(fields.get(pair.getFieldName(0))),
                            pair.getFieldCount() > 1 ? fields.get(pair.getFieldName(1)) : null);
                }
            }));
        }

        @Override
        public Converter getConverter(int field) {
            return entry;
        }

        @Override
        public void start() {
            entries = new LinkedHashMap<>();
        }

        @Override
        public void end() {
            target.set(entries);
        }
    }
}
