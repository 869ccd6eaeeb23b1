package org.flinkcypher.jobs.source.file;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.definition.FileSet;

/** Chooses a file's format, by the definition or else by its extension. Delimited text is the default. */
public final class FileFormats {
    public static final String JSON = "jsonl";
    public static final String NEO4J = "neo4j";
    public static final String EDGE_LIST = "edges";

    private static final List<String> JSON_EXTENSIONS = List.of(JSON, "json", "ndjson");
    private static final List<String> TEXT_EXTENSIONS = List.of("csv", "tsv", "txt");
    private static final List<String> UNREAD_EXTENSIONS =
            List.of("xlsx", "xls", "ods", "zip", "tar", "tgz", "bz2", "xz", "zst", "7z", "avro", "orc", "pdf", "mtx");
    private static final List<FileFormat> TYPED =
            ServiceLoader.load(FileFormat.class, FileFormat.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();

    private FileFormats() {}

    /** @param wanted the columns that the definition needs, which show where a CSV file's header is */
    public static TableFile inspect(DataFile file, FileSet set, List<String> wanted) {
        try {
            return read(file, set, wanted);
        } catch (IOException failed) {
            throw file.unreadable(failed);
        }
    }

    /** @throws java.io.EOFException if the file is cut short */
    static TableFile read(DataFile file, FileSet set, List<String> wanted) throws IOException {
        String format = format(file, set);
        if (JSON_EXTENSIONS.contains(format)) {
            return JsonFile.inspect(file);
        }
        if (format.equals(NEO4J)) {
            return new Neo4jFile(CsvFile.inspect(file, set.csv(), List.of()));
        }
        if (format.equals(EDGE_LIST)) {
            return CsvFile.inspectEdgeList(file, set.csv());
        }
        if (TEXT_EXTENSIONS.contains(format)) {
            return text(file, set, wanted);
        }
        List<String> known = new ArrayList<>(List.of("csv", JSON, NEO4J, EDGE_LIST));
        for (FileFormat typed : TYPED) {
            if (typed.extensions().contains(format)) {
                return typed.inspect(file);
            }
            known.add(typed.extensions().get(0));
        }
        if (set.format() != null || UNREAD_EXTENSIONS.contains(format)) {
            throw new DefinitionException(file.shown() + ": The format '" + format
                    + "' cannot be read. The formats are " + String.join(", ", known) + "; text may be gzipped");
        }
        return text(file, set, wanted);
    }

    /** Where no table names its columns, the header may say what they are. */
    private static TableFile text(DataFile file, FileSet set, List<String> wanted) throws IOException {
        CsvFile csv = CsvFile.inspect(file, set.csv(), wanted);
        return wanted.isEmpty() ? ExportCsv.ifOne(csv) : csv;
    }

    static boolean isBinary(DataFile file, FileSet set) {
        String format = format(file, set);
        return UNREAD_EXTENSIONS.contains(format)
                || TYPED.stream().anyMatch(typed -> typed.extensions().contains(format));
    }

    public static boolean isJson(DataFile file) {
        return JSON_EXTENSIONS.contains(file.extension());
    }

    static boolean isJson(DataFile file, FileSet set) {
        return JSON_EXTENSIONS.contains(format(file, set));
    }

    private static String format(DataFile file, FileSet set) {
        return set.format() == null ? file.extension() : set.format().toLowerCase(Locale.ROOT);
    }

    /** Whether the extension names no other format. */
    public static boolean isText(DataFile file) {
        return !isJson(file)
                && !UNREAD_EXTENSIONS.contains(file.extension())
                && TYPED.stream().noneMatch(typed -> typed.extensions().contains(file.extension()));
    }
}
