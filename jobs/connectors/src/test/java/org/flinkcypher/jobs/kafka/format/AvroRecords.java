package org.flinkcypher.jobs.kafka.format;

import com.google.common.primitives.Ints;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/** Writes records as Confluent's serializer does, with Avro's own encoder. */
public final class AvroRecords {
    private AvroRecords() {}

    /** The value is in Avro's JSON encoding, with single quotes for double ones. */
    public static byte[] write(int id, Schema schema, String value) throws IOException {
        return write(
                id,
                schema,
                new GenericDatumReader<Object>(schema)
                        .read(null, DecoderFactory.get().jsonDecoder(schema, value.replace('\'', '"'))),
                GenericData.get());
    }

    static byte[] write(int id, Schema schema, Object value, GenericData model) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(0);
        bytes.write(Ints.toByteArray(id));
        new GenericDatumWriter<>(schema, model)
                .write(value, EncoderFactory.get().directBinaryEncoder(bytes, null));
        return bytes.toByteArray();
    }

    public static Schema schema(String singleQuoted) {
        return new Schema.Parser().parse(singleQuoted.replace('\'', '"'));
    }
}
