package org.flinkcypher.jobs.source.file;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.flinkcypher.jobs.definition.Paths;
import org.jspecify.annotations.Nullable;

/** Finds the files of a path that is a file, a folder or a glob. */
public final class FileListing {
    private static final Pattern GLOB = Pattern.compile("[*?\\[{]");
    private static final Pattern UNFINISHED =
            Pattern.compile("(?is)[._~].*|.*\\.(tmp|part|partial|filepart|crdownload|inprogress|_COPYING_)");
    private static final Pattern NOT_DATA =
            Pattern.compile("(?is)(readme|license|notice)(\\.(txt|rst|html))?|.*\\.(md|ya?ml|cypher)");
    private static final int MAX_DEPTH = 32;

    private FileListing() {}

    /** In the order of their paths; empty if there is none. */
    public static List<DataFile> list(Path path) throws IOException {
        FileSystem files = path.getFileSystem();
        List<DataFile> found = new ArrayList<>();
        if (files.exists(path)) {
            add(files, files.getFileStatus(path), 0, found);
        } else if (isGlob(path)) {
            addMatches(files, path, found);
        }
        found.sort(Comparator.comparing(file -> file.path().getPath()));
        return found.stream().distinct().toList();
    }

    public static boolean isGlob(Path path) {
        return GLOB.matcher(path.getPath()).find();
    }

    private static void addMatches(FileSystem files, Path glob, List<DataFile> found) throws IOException {
        Path base = glob.getParent();
        while (base != null && !files.exists(base)) {
            base = base.getParent();
        }
        if (base == null) {
            return;
        }
        String pattern = glob.getPath().substring(base.getPath().length()).replaceFirst("^/", "");
        try {
            addMatches(
                    files,
                    base,
                    List.of(pattern.replaceAll("\\*\\*(?=[^/])", "**/*").split("/")),
                    0,
                    found);
        } catch (PatternSyntaxException wrong) {
            throw new IOException("This is not a valid glob: " + wrong.getDescription(), wrong);
        }
    }

    private static void addMatches(FileSystem files, Path folder, List<String> parts, int depth, List<DataFile> found)
            throws IOException {
        List<String> rest = parts.subList(1, parts.size());
        boolean anyDepth = parts.get(0).equals("**") && !rest.isEmpty();
        if (anyDepth) {
            addMatches(files, folder, rest, depth, found);
        }
        PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + parts.get(0));
        for (FileStatus child : children(files, folder, depth)) {
            if (!matcher.matches(
                    FileSystems.getDefault().getPath(child.getPath().getName()))) {
                continue;
            }
            if (rest.isEmpty()) {
                add(files, child, depth + 1, found);
            } else if (child.isDir()) {
                addMatches(files, child.getPath(), anyDepth ? parts : rest, depth + 1, found);
            }
        }
    }

    private static void add(FileSystem files, FileStatus status, int depth, List<DataFile> found) throws IOException {
        if (!status.isDir()) {
            DataFile file = new DataFile(status.getPath(), status.getLen(), status.getModificationTime());
            if (file.isLocal()
                    && file.size() == 0
                    && isPipe(new File(file.path().getPath()))) {
                throw new IOException(
                        file.shown() + " is a pipe or a device, which cannot be read twice. Save it as a file");
            }
            // Flink reads a local file's size and time after it has found the file, and gets zeros if it is gone by
            // then.
            if (file.modified() != 0 || files.exists(file.path())) {
                found.add(file);
            }

            return;
        }
        for (FileStatus child : children(files, status.getPath(), depth)) {
            add(files, child, depth + 1, found);
        }
    }

    private static boolean isPipe(File file) {
        return !file.isFile() && file.exists();
    }

    private static List<FileStatus> children(FileSystem files, Path folder, int depth) throws IOException {
        if (depth > MAX_DEPTH) {
            throw new IOException("Folders may nest at most " + MAX_DEPTH + " deep");
        }
        FileStatus[] children = entries(files, folder);
        if (children == null) {
            throw new IOException("The folder " + folder.getPath() + " cannot be listed");
        }
        return List.of(children).stream()
                .filter(child -> !UNFINISHED.matcher(child.getPath().getName()).matches())
                .filter(child -> child.isDir()
                        || !NOT_DATA.matcher(child.getPath().getName()).matches())
                .toList();
    }

    /** As {@link FileSystem#listStatus}: all that stands in a folder, a file itself, or null if it cannot be listed. */
    public static FileStatus @Nullable [] entries(FileSystem files, Path folder) throws IOException {
        boolean isLocalFolder = "file".equals(files.getUri().getScheme()) && new File(folder.getPath()).isDirectory();
        return isLocalFolder ? listLocal(files, folder) : files.listStatus(folder);
    }

    /** Flink's own listing fails on a name with a colon, such as a timestamp. */
    private static FileStatus @Nullable [] listLocal(FileSystem files, Path folder) throws IOException {
        File[] children = new File(folder.getPath()).listFiles();
        if (children == null) {
            return null;
        }
        List<FileStatus> found = new ArrayList<>();
        for (File child : children) {
            try {
                found.add(files.getFileStatus(Paths.of(child.getPath())));
            } catch (FileNotFoundException goneSinceTheListing) {
                // A writer has renamed it.
            }
        }
        return found.toArray(FileStatus[]::new);
    }
}
