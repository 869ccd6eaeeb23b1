package org.flinkcypher.jobs.source;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.core.fs.Path;
import org.flinkcypher.jobs.definition.CsvOptions;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.definition.FileSet;
import org.flinkcypher.jobs.definition.GraphDefinition;
import org.flinkcypher.jobs.definition.Location;
import org.flinkcypher.jobs.definition.Paths;
import org.flinkcypher.jobs.definition.Source;
import org.flinkcypher.jobs.definition.TableDefinition;
import org.flinkcypher.jobs.source.file.DataFile;
import org.flinkcypher.jobs.source.file.FileFormats;
import org.flinkcypher.jobs.source.file.FileListing;
import org.flinkcypher.jobs.source.file.StandingFiles;
import org.flinkcypher.jobs.source.file.TableFile;
import org.jspecify.annotations.Nullable;

/** The files of a definition's sources. A file that several tables name is one object here, and is read once. */
public final class SourceFiles {
    private final Map<FileSet, List<Reading>> listings = new HashMap<>();
    private final Map<Reading, List<String>> wanted = new HashMap<>();
    private final Map<Reading, TableFile> inspected = new HashMap<>();
    private final Map<FileSet, List<String>> wantedOfSet = new HashMap<>();

    private final Map<FileSet, StandingFiles> followed = new LinkedHashMap<>();
    private final boolean once;

    private record Reading(DataFile file, @Nullable String format, CsvOptions csv) {}

    /** @param once whether followed folders are read only as they stand */
    SourceFiles(GraphDefinition definition, boolean once) {
        this.once = once;
        for (TableDefinition table : definition.tables()) {
            list(table.sources(), table.namedColumns(), table.at());
        }
        list(definition.elements(), List.of(), definition.at());
    }

    /** The files that stand there now, in order. */
    List<TableFile> of(FileSet set) {
        if (set.follow()) {
            List<DataFile> present = listings.getOrDefault(set, List.of()).stream()
                    .map(Reading::file)
                    .toList();
            return followed.computeIfAbsent(set, unused -> StandingFiles.of(present, set, wanted(set), once))
                    .tables();
        }
        return listings.getOrDefault(set, List.of()).stream()
                .map(reading -> inspected.computeIfAbsent(
                        reading,
                        unused -> FileFormats.inspect(reading.file(), set, wanted.getOrDefault(reading, List.of()))))
                .toList();
    }

    List<TableFile> of(List<Source> sources, boolean followedToo) {
        return sources.stream()
                .filter(source -> source instanceof FileSet set && (followedToo || !set.follow()))
                .flatMap(set -> of((FileSet) set).stream())
                .distinct()
                .toList();
    }

    /** A message for each file of a followed folder of which a part is left out for good. */
    List<String> unfinished() {
        return once
                ? followed.values().stream()
                        .flatMap(files -> files.unfinished().stream())
                        .toList()
                : List.of();
    }

    /** The columns that the tables of a source name. */
    List<String> wanted(FileSet set) {
        return wantedOfSet.getOrDefault(set, List.of());
    }

    public static boolean isLive(List<Source> sources) {
        return sources.stream().anyMatch(source -> !(source instanceof FileSet set) || set.follow());
    }

    private void list(List<Source> sources, List<String> columns, Location at) {
        for (Source source : sources) {
            if (source instanceof FileSet set) {
                wantedOfSet.computeIfAbsent(set, unused -> new ArrayList<>()).addAll(columns);
                for (Reading reading : listings.computeIfAbsent(set, unused -> list(set, at))) {
                    wanted.computeIfAbsent(reading, unused -> new ArrayList<>()).addAll(columns);
                }
            }
        }
    }

    private static List<Reading> list(FileSet set, Location at) {
        Path path = new Path(set.path());
        try {
            List<DataFile> files = FileListing.list(path);
            boolean exists = !files.isEmpty() || path.getFileSystem().exists(path);
            if (files.isEmpty() && !(set.follow() && (exists || FileListing.isGlob(path)))) {
                String reason = exists ? "' holds no file: " : "' does not exist: ";
                throw new DefinitionException(at, "The source '" + set.name() + reason + Paths.shown(path));
            }
            return files.stream()
                    .map(file -> new Reading(file, set.format(), set.csv()))
                    .toList();
        } catch (IOException | IllegalArgumentException failed) {
            throw new DefinitionException(at, "The source '" + set.name() + "' cannot be read: " + failed.getMessage());
        }
    }
}
