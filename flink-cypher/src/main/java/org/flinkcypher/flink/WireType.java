package org.flinkcypher.flink;

import com.google.errorprone.annotations.Keep;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** The type of immutable messages, which cross the network but are never copied between chained operators or stored. */
final class WireType<T> extends TypeInformation<T> {
    private static final long serialVersionUID = 1L;

    interface Writer<T> extends Serializable {
        void write(T message, DataOutput out) throws IOException;
    }

    interface Reader<T> extends Serializable {
        T read(DataInput in) throws IOException;
    }

    private final Serializer<T> serializer;

    WireType(Class<T> type, Writer<T> writer, Reader<T> reader) {
        serializer = new Serializer<>(type, writer, reader);
    }

    @Override
    public boolean isBasicType() {
        return false;
    }

    @Override
    public boolean isTupleType() {
        return false;
    }

    @Override
    public int getArity() {
        return 1;
    }

    @Override
    public int getTotalFields() {
        return 1;
    }

    @Override
    public Class<T> getTypeClass() {
        return serializer.type;
    }

    @Override
    public boolean isKeyType() {
        return false;
    }

    @Override
    public TypeSerializer<T> createSerializer(SerializerConfig config) {
        return serializer;
    }

    /** Flink 1.20 calls this one too. */
    @Keep
    public TypeSerializer<T> createSerializer(ExecutionConfig config) {
        return serializer;
    }

    @Override
    public String toString() {
        return serializer.type.getSimpleName();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof WireType<?> type && serializer.equals(type.serializer);
    }

    @Override
    public int hashCode() {
        return serializer.hashCode();
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof WireType<?>;
    }

    private static final class Serializer<T> extends TypeSerializer<T> {
        private static final long serialVersionUID = 1L;

        private final Class<T> type;
        private final Writer<T> writer;
        private final Reader<T> reader;

        Serializer(Class<T> type, Writer<T> writer, Reader<T> reader) {
            this.type = type;
            this.writer = writer;
            this.reader = reader;
        }

        @Override
        public boolean isImmutableType() {
            return true;
        }

        @Override
        public TypeSerializer<T> duplicate() {
            return this;
        }

        @Override
        public @Nullable T createInstance() {
            return null;
        }

        @Override
        public T copy(T from) {
            return from;
        }

        @Override
        public T copy(T from, T reuse) {
            return from;
        }

        @Override
        public int getLength() {
            return -1;
        }

        @Override
        public void serialize(T message, DataOutputView out) throws IOException {
            writer.write(message, out);
        }

        @Override
        public T deserialize(DataInputView in) throws IOException {
            return reader.read(in);
        }

        @Override
        public T deserialize(T reuse, DataInputView in) throws IOException {
            return reader.read(in);
        }

        @Override
        public void copy(DataInputView in, DataOutputView out) throws IOException {
            writer.write(reader.read(in), out);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Serializer<?> serializer && type == serializer.type;
        }

        @Override
        public int hashCode() {
            return type.getName().hashCode();
        }

        @Override
        public TypeSerializerSnapshot<T> snapshotConfiguration() {
            throw new UnsupportedOperationException(type.getSimpleName() + " is a message and cannot be kept in state");
        }
    }
}
