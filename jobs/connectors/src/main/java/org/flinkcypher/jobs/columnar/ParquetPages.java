package org.flinkcypher.jobs.columnar;

import com.google.common.io.ByteStreams;
import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lz4.Lz4HadoopStreams;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;

/** The pages of one column chunk, decompressed one at a time. Parquet's own reader of them needs Hadoop. */
final class ParquetPages implements PageReader {
    private final ColumnChunkMetaData column;
    private final byte[] bytes;
    private final Statistics<?> noStatistics;
    private @Nullable DictionaryPage dictionary;
    private int offset;

    ParquetPages(ColumnChunkMetaData column, byte[] bytes) throws IOException {
        this.column = column;
        this.bytes = bytes;
        noStatistics = Statistics.createStats(column.getPrimitiveType());
        PageHeader header = readHeader();
        if (header.isSetDictionary_page_header()) {
            DictionaryPageHeader page = header.getDictionary_page_header();
            dictionary = new DictionaryPage(
                    decompress(header.getCompressed_page_size(), header.getUncompressed_page_size()),
                    page.getNum_values(),
                    encoding(page.getEncoding()));
        } else {
            offset = 0;
        }
    }

    @Override
    public @Nullable DictionaryPage readDictionaryPage() {
        return dictionary;
    }

    @Override
    public long getTotalValueCount() {
        return column.getValueCount();
    }

    @Override
    public @Nullable DataPage readPage() {
        try {
            while (offset < bytes.length) {
                PageHeader header = readHeader();
                if (header.isSetData_page_header()) {
                    return readPage(header, header.getData_page_header());
                }
                if (header.isSetData_page_header_v2()) {
                    return readPage(header, header.getData_page_header_v2());
                }
                offset += header.getCompressed_page_size();
            }
            return null;
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    private DataPage readPage(PageHeader header, DataPageHeader page) throws IOException {
        return new DataPageV1(
                decompress(header.getCompressed_page_size(), header.getUncompressed_page_size()),
                page.getNum_values(),
                header.getUncompressed_page_size(),
                noStatistics,
                encoding(page.getRepetition_level_encoding()),
                encoding(page.getDefinition_level_encoding()),
                encoding(page.getEncoding()));
    }

    private DataPage readPage(PageHeader header, DataPageHeaderV2 page) throws IOException {
        int levels = page.getRepetition_levels_byte_length() + page.getDefinition_levels_byte_length();
        BytesInput repetition = take(page.getRepetition_levels_byte_length());
        BytesInput definition = take(page.getDefinition_levels_byte_length());
        int stored = header.getCompressed_page_size() - levels;
        BytesInput values = page.isIs_compressed() && stored > 0
                ? decompress(stored, header.getUncompressed_page_size() - levels)
                : take(stored);
        return DataPageV2.uncompressed(
                page.getNum_rows(),
                page.getNum_nulls(),
                page.getNum_values(),
                repetition,
                definition,
                encoding(page.getEncoding()),
                values,
                noStatistics);
    }

    private PageHeader readHeader() throws IOException {
        ByteArrayInputStream in = new ByteArrayInputStream(bytes, offset, bytes.length - offset);
        PageHeader header;
        try {
            header = Util.readPageHeader(in);
        } catch (IOException e) {
            throw damaged("has a header that cannot be read");
        }
        offset = bytes.length - in.available();
        if (header.getCompressed_page_size() > bytes.length - offset) {
            throw damaged("is cut short");
        }
        if (header.isSetCrc()) {
            CRC32 checksum = new CRC32();
            checksum.update(bytes, offset, header.getCompressed_page_size());
            if ((int) checksum.getValue() != header.getCrc()) {
                throw damaged("does not match its checksum");
            }
        }
        return header;
    }

    private BytesInput take(int length) {
        offset += length;
        return BytesInput.from(bytes, offset - length, length);
    }

    private BytesInput decompress(int length, int plainLength) throws IOException {
        return switch (column.getCodec()) {
            case UNCOMPRESSED -> take(length);
            case SNAPPY -> decompress(new SnappyDecompressor(), length, plainLength);
            case ZSTD -> decompress(new ZstdDecompressor(), length, plainLength);
            case LZ4_RAW -> decompress(new Lz4Decompressor(), length, plainLength);
            case LZ4 ->
                hasHadoopFrame(length, plainLength)
                        ? readAll(new Lz4HadoopStreams().createInputStream(stream(length)), plainLength)
                        : decompress(new Lz4Decompressor(), length, plainLength);
            case GZIP -> readAll(new GZIPInputStream(stream(length)), plainLength);
            case BROTLI -> readAll(new BrotliInputStream(stream(length)), plainLength);
            default -> throw new IOException("The Parquet codec " + column.getCodec() + " is not supported");
        };
    }

    private BytesInput decompress(Decompressor codec, int length, int plainLength) throws IOException {
        byte[] plain = new byte[plainLength];
        if (codec.decompress(bytes, offset, length, plain, 0, plainLength) != plainLength) {
            throw damaged("is cut short");
        }
        offset += length;
        return BytesInput.from(plain);
    }

    /**
     * Java writers put Hadoop's frames under the codec LZ4, and others a raw block. A frame starts with its plain length. A
     * block starts with a count of literals in its highest bits, which as a length is 256 MiB or more.
     */
    private boolean hasHadoopFrame(int length, int plainLength) {
        return length >= Integer.BYTES
                && Integer.toUnsignedLong(ByteBuffer.wrap(bytes).getInt(offset)) <= plainLength;
    }

    private InputStream stream(int length) {
        offset += length;
        return new ByteArrayInputStream(bytes, offset - length, length);
    }

    private static BytesInput readAll(InputStream decompressing, int plainLength) throws IOException {
        try (decompressing) {
            byte[] plain = new byte[plainLength];
            ByteStreams.readFully(decompressing, plain);
            return BytesInput.from(plain);
        }
    }

    private IOException damaged(String how) {
        return new IOException("The Parquet file is damaged: a page of the column "
                + column.getPath().toDotString() + " " + how);
    }

    private static Encoding encoding(org.apache.parquet.format.Encoding stored) {
        return Encoding.valueOf(stored.name());
    }
}
