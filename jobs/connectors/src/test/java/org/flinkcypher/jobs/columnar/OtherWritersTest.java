package org.flinkcypher.jobs.columnar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.google.flatbuffers.FlatBufferBuilder;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lz4.Lz4HadoopStreams;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Types;
import org.flinkcypher.ir.Type;
import org.flinkcypher.jobs.source.file.TableFile;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Forms that the Java libraries cannot write, put together from their parts. */
class OtherWritersTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {32, 64})
    void narrowDecimalsAreExact(int bits) throws IOException {
        Path path = folder.resolve("t.arrows");
        try (RootAllocator memory = new RootAllocator();
                VectorSchemaRoot batch = VectorSchemaRoot.create(columnsOf(new ArrowType.Int(bits, true)), memory);
                WriteChannel out = new WriteChannel(Channels.newChannel(Files.newOutputStream(path)))) {
            ((BaseIntVector) batch.getVector("price")).setWithPossibleTruncate(0, -123_456_780);
            ListVector list = (ListVector) batch.getVector("prices");
            list.startNewValue(0);
            ((BaseIntVector) list.getDataVector()).setWithPossibleTruncate(0, 5);
            list.endValue(0, 1);
            batch.setRowCount(2);
            MessageSerializer.serialize(out, columnsOf(new ArrowType.Decimal(9, 2, bits)));
            try (ArrowRecordBatch rows = new VectorUnloader(batch).getRecordBatch()) {
                MessageSerializer.serialize(out, rows);
            }
        }
        TableFile file = ColumnarSourceTest.inspect(path);
        assertThat(file.type("price")).isEqualTo(Type.DECIMAL);
        assertThat(ColumnarSourceTest.read(file, file.columns()))
                .containsExactly(
                        List.of(new BigDecimal("-1234567.80"), List.of(new BigDecimal("0.05"))),
                        Arrays.asList(null, null));
    }

    private static Schema columnsOf(ArrowType type) {
        return new Schema(List.of(
                Field.nullable("price", type),
                new Field("prices", FieldType.nullable(new ArrowType.List()), List.of(Field.nullable("item", type)))));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void bigEndianArrowIsRefused(boolean hasFooter) throws IOException {
        FlatBufferBuilder builder = new FlatBufferBuilder();
        int fields = org.apache.arrow.flatbuf.Schema.createFieldsVector(builder, new int[] {
            Field.nullable("n", new ArrowType.Int(64, true)).getField(builder)
        });
        int schema = org.apache.arrow.flatbuf.Schema.createSchema(builder, Endianness.Big, fields, 0, 0);
        Path path = folder.resolve("t.arrow");
        try (WriteChannel out = new WriteChannel(Channels.newChannel(Files.newOutputStream(path)))) {
            if (hasFooter) {
                builder.finish(Footer.createFooter(builder, MetadataVersion.V5, schema, 0, 0, 0));
                out.write("ARROW1\0\0".getBytes(StandardCharsets.UTF_8));
                out.writeIntLittleEndian((int) out.write(builder.sizedByteArray()));
                out.write("ARROW1".getBytes(StandardCharsets.UTF_8));
            } else {
                ByteBuffer message =
                        MessageSerializer.serializeMessage(builder, MessageHeader.Schema, schema, 0, IpcOption.DEFAULT);
                MessageSerializer.writeMessageBuffer(out, message.remaining(), message, IpcOption.DEFAULT);
            }
        }
        assertThatIOException()
                .isThrownBy(() -> ColumnarSourceTest.inspect(path))
                .withMessageContaining("Big-endian");
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "true, 400000", "false, 1", "false, 400000"})
    void parquetsOldLz4CodecHoldsFramesOrARawBlock(boolean framed, int length) throws IOException {
        byte[] plain = new byte[length];
        for (int at = 0; at < length; at++) {
            plain[at] = (byte) (at % 7);
        }
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        if (framed) {
            try (OutputStream frames = new Lz4HadoopStreams().createOutputStream(packed)) {
                frames.write(plain);
            }
        } else {
            byte[] block = new byte[new Lz4Compressor().maxCompressedLength(length)];
            packed.write(block, 0, new Lz4Compressor().compress(plain, 0, length, block, 0, block.length));
        }
        ByteArrayOutputStream chunk = new ByteArrayOutputStream();
        Util.writePageHeader(
                new PageHeader(PageType.DICTIONARY_PAGE, length, packed.size())
                        .setDictionary_page_header(new DictionaryPageHeader(1, Encoding.PLAIN)),
                chunk);
        packed.writeTo(chunk);
        PrimitiveType type =
                Types.required(PrimitiveType.PrimitiveTypeName.BINARY).named("c");
        ColumnChunkMetaData column = ColumnChunkMetaData.get(
                ColumnPath.get("c"),
                type,
                CompressionCodecName.LZ4,
                null,
                Set.of(),
                Statistics.createStats(type),
                0,
                0,
                1,
                0,
                0);

        ByteArrayOutputStream read = new ByteArrayOutputStream();
        new ParquetPages(column, chunk.toByteArray())
                .readDictionaryPage()
                .getBytes()
                .writeAllTo(read);
        assertThat(read.toByteArray()).isEqualTo(plain);
    }
}
