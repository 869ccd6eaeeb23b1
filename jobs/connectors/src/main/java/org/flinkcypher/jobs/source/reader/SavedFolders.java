package org.flinkcypher.jobs.source.reader;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.api.Savepoint;
import org.flinkcypher.error.RestoreException;
import org.flinkcypher.jobs.definition.FileSet;
import org.flinkcypher.jobs.source.file.DataFile;

/**
 * Matches the followed folders of a definition with those whose positions a savepoint holds. A folder that has moved takes
 * the name under which it was saved, and so finds its state. Another folder in the place of a saved one is refused.
 */
public final class SavedFolders {
    /** By the name of their source, those that have no match yet. */
    private final Map<String, FolderState> saved = new TreeMap<>();

    private final List<FolderSource> unmatched = new ArrayList<>();
    private final Map<FileSet, String> savedNames = new HashMap<>();

    private SavedFolders(Savepoint savepoint) throws IOException {
        for (Savepoint.Operator operator : savepoint.operators()) {
            if (operator.uid().startsWith(FolderSource.UID_PREFIX + FolderSource.NAME_PREFIX)) {
                FolderState state = FolderState.FRESH;
                for (byte[] split : savepoint.listState(operator.uid(), Savepoint.SPLITS)) {
                    state = SimpleVersionedSerialization.readVersionAndDeSerialize(FolderState.FORMAT, split);
                }
                saved.put(operator.uid().substring(FolderSource.UID_PREFIX.length()), state);
            }
        }
    }

    /** The same sources, with each followed folder under its name in the savepoint. */
    public static List<GraphSource> match(List<GraphSource> sources, Savepoint savepoint) {
        try {
            return new SavedFolders(savepoint).match(sources);
        } catch (IOException failed) {
            throw new RestoreException("The position of a followed folder cannot be restored: " + failed.getMessage());
        }
    }

    private List<GraphSource> match(List<GraphSource> sources) {
        sources.stream()
                .filter(FolderSource.class::isInstance)
                .map(FolderSource.class::cast)
                .forEach(unmatched::add);
        // From the strongest evidence to the weakest.
        pair((folder, name) -> isMovedFrom(folder.set(), name));
        pair((folder, name) -> state(name).place().isSameAs(FolderPlace.of(folder.set())));
        pair((folder, name) -> folder.name().equals(name) && mayBeAsItWas(folder.set(), state(name)));
        pair((folder, name) -> holdsTheFilesOf(folder.set(), state(name)));
        pair((folder, name) -> state(name).files() == 0);
        if (!unmatched.isEmpty() && !saved.isEmpty()) {
            FolderSource folder = unmatched.stream()
                    .filter(candidate -> saved.containsKey(candidate.name()))
                    .findFirst()
                    .orElse(unmatched.get(0));
            throw anotherFolder(
                    folder.set(),
                    saved.containsKey(folder.name())
                            ? folder.name()
                            : saved.keySet().iterator().next());
        }
        return sources.stream()
                .map(source -> source instanceof FolderSource folder
                        ? folder.named(savedNames.getOrDefault(folder.set(), folder.name()))
                        : source)
                .toList();
    }

    private void pair(BiPredicate<FolderSource, String> areOne) {
        for (FolderSource folder : List.copyOf(unmatched)) {
            saved.keySet().stream()
                    .filter(name -> areOne.test(folder, name))
                    .findFirst()
                    .ifPresent(name -> {
                        savedNames.put(folder.set(), name);
                        saved.remove(name);
                        unmatched.remove(folder);
                    });
        }
    }

    private FolderState state(String name) {
        return saved.getOrDefault(name, FolderState.FRESH);
    }

    private boolean isMovedFrom(FileSet set, String name) {
        return oldPath(name).equals(set.movedFrom());
    }

    /** Format 1 has no place, and files that have been read may be removed, so there only a file that differs tells. */
    private static boolean mayBeAsItWas(FileSet set, FolderState state) {
        return state.place().equals(FolderPlace.UNKNOWN)
                ? holdsNoOtherFileOfTheSameName(set, state)
                : state.files() == 0 || holdsTheFilesOf(set, state);
    }

    private static boolean holdsNoOtherFileOfTheSameName(FileSet set, FolderState state) {
        Map<String, DataFile> present = FolderState.list(set);
        return state.upgraded(set).begun().entrySet().stream().allMatch(read -> {
            DataFile file = present.get(read.getKey());
            return file == null || read.getValue().isStartOf(file);
        });
    }

    /** Whether the folder has all the files that stood in the saved one and had been read, given that there were some. */
    private static boolean holdsTheFilesOf(FileSet set, FolderState state) {
        Map<String, DataFile> present = FolderState.list(set);
        return !state.begun().isEmpty()
                && state.upgraded(set).begun().entrySet().stream().allMatch(read -> {
                    DataFile file = present.get(read.getKey());
                    return file != null && read.getValue().isStartOf(file);
                });
    }

    private String oldPath(String name) {
        String path = state(name).place().path();
        return path.isEmpty() ? name.substring(FolderSource.NAME_PREFIX.length()) : path;
    }

    private RestoreException anotherFolder(FileSet set, String name) {
        return new RestoreException("The savepoint is of a job that followed " + oldPath(name) + ", and "
                + FolderPlace.absolute(set.path()) + " does not hold the files that it read there. For another graph,"
                + " start the job afresh. If the folder has only moved, add to its source: movedFrom: \""
                + oldPath(name) + "\"");
    }
}
