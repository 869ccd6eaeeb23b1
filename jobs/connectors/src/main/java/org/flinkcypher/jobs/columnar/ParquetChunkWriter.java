package org.flinkcypher.jobs.columnar;

import com.google.common.hash.Hashing;
import com.google.common.io.CountingOutputStream;
import io.airlift.compress.Compressor;
import io.airlift.compress.snappy.SnappyCompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.EncodingStats;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.SizeStatistics;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.statistics.geospatial.GeospatialStatistics;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Gathers the pages of one column chunk, compressed with Snappy. Parquet's own writer of them needs Hadoop. */
final class ParquetChunkWriter implements PageWriter {
    private final ColumnDescriptor column;
    private final ParquetMetadataConverter headers = new ParquetMetadataConverter();
    private final Compressor compressor = new SnappyCompressor();
    private final ByteArrayOutputStream dictionary = new ByteArrayOutputStream();
    private final ByteArrayOutputStream pages = new ByteArrayOutputStream();
    private final Set<Encoding> encodings = EnumSet.noneOf(Encoding.class);
    private final EncodingStats.Builder pageEncodings = new EncodingStats.Builder();
    private final Statistics<?> statistics;
    private long values;
    private long bytesSaved;

    ParquetChunkWriter(ColumnDescriptor column) {
        this.column = column;
        statistics = Statistics.createStats(column.getPrimitiveType());
    }

    /** Appends the chunk to the file, and returns what the footer says of it. */
    ColumnChunkMetaData writeTo(CountingOutputStream file) throws IOException {
        long start = file.getCount();
        dictionary.writeTo(file);
        pages.writeTo(file);
        return ColumnChunkMetaData.get(
                ColumnPath.get(column.getPath()),
                column.getPrimitiveType(),
                CompressionCodecName.SNAPPY,
                pageEncodings.build(),
                encodings,
                statistics,
                start + dictionary.size(),
                dictionary.size() == 0 ? 0 : start,
                values,
                getMemSize(),
                getMemSize() + bytesSaved);
    }

    @Override
    public void writePage(
            BytesInput page,
            int valueCount,
            Statistics<?> pageStatistics,
            Encoding repetition,
            Encoding definition,
            Encoding encoding)
            throws IOException {
        byte[] packed = compress(page);
        headers.writeDataPageV1Header(
                Math.toIntExact(page.size()),
                packed.length,
                valueCount,
                repetition,
                definition,
                encoding,
                checksum(packed),
                pages);
        pages.write(packed);
        encodings.addAll(List.of(repetition, definition, encoding));
        pageEncodings.addDataEncoding(encoding);
        statistics.mergeStatistics(pageStatistics);
        values += valueCount;
    }

    @Override
    public void writePage(
            BytesInput page,
            int valueCount,
            int rowCount,
            Statistics<?> pageStatistics,
            Encoding repetition,
            Encoding definition,
            Encoding encoding)
            throws IOException {
        writePage(page, valueCount, pageStatistics, repetition, definition, encoding);
    }

    @Override
    public void writePage(
            BytesInput page,
            int valueCount,
            int rowCount,
            Statistics<?> pageStatistics,
            SizeStatistics sizes,
            GeospatialStatistics areas,
            Encoding repetition,
            Encoding definition,
            Encoding encoding)
            throws IOException {
        writePage(page, valueCount, pageStatistics, repetition, definition, encoding);
    }

    @Override
    public void writePageV2(
            int rowCount,
            int nullCount,
            int valueCount,
            BytesInput repetition,
            BytesInput definition,
            Encoding encoding,
            BytesInput data,
            Statistics<?> pageStatistics) {
        throw new IllegalStateException("Only pages of version 1 are written");
    }

    @Override
    public void writeDictionaryPage(DictionaryPage page) throws IOException {
        byte[] packed = compress(page.getBytes());
        headers.writeDictionaryPageHeader(
                page.getUncompressedSize(),
                packed.length,
                page.getDictionarySize(),
                page.getEncoding(),
                checksum(packed),
                dictionary);
        dictionary.write(packed);
        encodings.add(page.getEncoding());
        pageEncodings.addDictEncoding(page.getEncoding());
    }

    @Override
    public long getMemSize() {
        return (long) dictionary.size() + pages.size();
    }

    @Override
    public long allocatedSize() {
        return getMemSize();
    }

    @Override
    public String memUsageString(String prefix) {
        return prefix + " " + getMemSize() + " bytes";
    }

    private byte[] compress(BytesInput page) throws IOException {
        ByteArrayOutputStream plain = new ByteArrayOutputStream(Math.toIntExact(page.size()));
        page.writeAllTo(plain);
        byte[] packed = new byte[compressor.maxCompressedLength(plain.size())];
        int length = compressor.compress(plain.toByteArray(), 0, plain.size(), packed, 0, packed.length);
        bytesSaved += plain.size() - length;
        return Arrays.copyOf(packed, length);
    }

    private static int checksum(byte[] bytes) {
        return Hashing.crc32().hashBytes(bytes).asInt();
    }
}
