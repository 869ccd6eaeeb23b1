package org.flinkcypher.jobs.source.file;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.flinkcypher.jobs.definition.CsvOptions;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.cell.Names;
import org.flinkcypher.jobs.source.cell.Numbers;
import org.flinkcypher.jobs.source.file.CsvSample.Line;

/**
 * Works out what the settings leave open: the delimiter, and which line is the header. The best evidence is a line that
 * holds the columns which the definition names; the next best, rows of one width.
 */
public final class CsvLayoutFinder {
    /** Joins a repeated header name to its position. */
    public static final String REPEATED = " #";

    private static final int MAX_TITLE_LINES = 30;
    private static final Set<String> ENDPOINT_NAMES = Set.of(
            "src",
            "dst",
            "source",
            "target",
            "destination",
            "from",
            "to",
            "start",
            "end",
            "node1",
            "node2",
            "id1",
            "id2",
            "fromnodeid",
            "tonodeid",
            "fromid",
            "toid",
            "sourceid",
            "targetid");

    private final DataFile file;
    private final CsvOptions options;
    private final List<String> wanted;
    private final boolean mayLackHeader;
    private final String comment;

    /** The sample as one delimiter cuts it. {@code header} is the likeliest header, and holds {@code matches} names. */
    private record Cut(char delimiter, List<Line> lines, int width, double evenness, int header, int matches) {}

    CsvLayoutFinder(DataFile file, CsvOptions options, List<String> wanted, CsvSample sample) {
        this.file = file;
        this.options = options;
        this.wanted = (options.columns().isEmpty() ? wanted : options.columns())
                .stream()
                        .filter(name -> !Names.isPosition(name))
                        .map(Names::loose)
                        .distinct()
                        .toList();
        mayLackHeader = options.header() != null
                ? !options.header()
                : !options.columns().isEmpty() || (!wanted.isEmpty() && this.wanted.isEmpty());
        comment = options.comment() != null ? options.comment() : commentOf(sample);
    }

    CsvLayout find(CsvSample sample) {
        Cut cut = delimiters(sample).stream()
                .map(delimiter -> cut(delimiter, sample))
                .reduce((best, other) -> isBetter(other, best) ? other : best)
                .orElseThrow();
        if (cut.lines().isEmpty()) {
            return new CsvLayout(
                    cut.delimiter(),
                    comment,
                    false,
                    1,
                    options.columns(),
                    options.columns().size());
        }
        if (cut.width() > CsvLayout.MAX_COLUMNS) {
            throw new BadDataException("A file may have at most " + CsvLayout.MAX_COLUMNS + " columns")
                    .at(file.shown());
        }
        boolean hasHeader = !mayLackHeader || (options.header() == null && startsWithHeader(cut));
        Line first = cut.lines().get(hasHeader && (!mayLackHeader || cut.matches() > 0) ? headerOf(cut) : 0);
        List<String> columns = new ArrayList<>(options.columns());
        int width = hasHeader ? first.fields().size() : widest(cut);
        for (int index = columns.size(); index < width; index++) {
            String name = hasHeader ? first.field(index) : "column" + (index + 1);
            columns.add(!name.isEmpty() && columns.contains(name) ? name + REPEATED + (index + 1) : name);
        }
        int named = hasHeader
                ? columns.size()
                : Math.max(cut.width(), options.columns().size());
        while (named > 0 && columns.get(named - 1).isEmpty()) {
            named--;
        }
        boolean whitespace = cut.delimiter() == CsvLayout.WHITESPACE;
        return new CsvLayout(
                cut.delimiter(),
                comment,
                !whitespace && isPadded(first, hasHeader),
                hasHeader ? first.last() + 1 : 1,
                List.copyOf(columns),
                whitespace && !hasHeader ? Math.min(named, 2) : named);
    }

    /** A header that is said to be there, and that no name confirms, may be written like a comment, as NumPy does. */
    private int headerOf(Cut cut) {
        if (!Boolean.TRUE.equals(options.header()) || cut.matches() > 0 || cut.header() == 0) {
            return cut.header();
        }
        Line above = cut.lines().get(cut.header() - 1);
        if (!above.field(0).startsWith("#") || above.fields().size() < cut.width()) {
            return cut.header();
        }
        if (options.comment() != null
                || cut.lines().get(cut.header()).fields().stream().anyMatch(field -> Numbers.isNumber(field.strip()))) {
            return cut.header() - 1;
        }
        throw new DefinitionException(file.shown() + ", line " + above.number()
                + " may be a comment or the header. Say csv: {comment: \"#\"} or csv: {comment: \"\"}");
    }

    /** Only a file without a header has comments by default: elsewhere {@code #1} may be a key. */
    private String commentOf(CsvSample sample) {
        String start = sample.text().stripLeading();
        if (!mayLackHeader || !(start.startsWith("#") || start.startsWith("%"))) {
            return "";
        }
        if (start.length() > 1 && Character.isLetterOrDigit(start.charAt(1))) {
            throw new DefinitionException(file.shown() + ": The first line starts with " + start.charAt(0)
                    + " and may be a comment or a row. Say csv: {comment: \"" + start.charAt(0)
                    + "\"} or csv: {comment: \"\"}");
        }
        return start.substring(0, 1);
    }

    private List<Character> delimiters(CsvSample sample) {
        if (options.delimiter() != null) {
            return List.of(options.delimiter());
        }
        List<Character> present = List.of(',', '\t', ';', '|', CsvLayout.WHITESPACE).stream()
                .filter(delimiter -> !delimiter.toString().equals(comment))
                .toList();
        return present.stream()
                .filter(delimiter ->
                        delimiter.equals(present.get(0)) || sample.text().indexOf(delimiter) >= 0)
                .toList();
    }

    private Cut cut(char delimiter, CsvSample sample) {
        List<Line> lines = sample.lines(delimiter, comment);
        Map<Integer, Integer> counts = new HashMap<>();
        List<Line> rows =
                lines.stream().filter(line -> !line.field(0).startsWith("#")).toList();
        (rows.isEmpty() ? lines : rows)
                .forEach(line -> counts.merge(line.fields().size(), 1, Integer::sum));
        int width = counts.keySet().stream()
                .max(Comparator.<Integer, Integer>comparing(counts::get).thenComparing(Comparator.naturalOrder()))
                .orElse(0);
        int reach = lines.stream()
                .filter(line -> line.fields().size() == width)
                .mapToInt(Line::reach)
                .max()
                .orElse(0);
        int header = 0;
        for (int index = 1; index < Math.min(lines.size(), titleLimit(lines)); index++) {
            header = rank(lines.get(index), delimiter, reach) > rank(lines.get(header), delimiter, reach)
                    ? index
                    : header;
        }
        double evenness = counts.getOrDefault(width, 0) / (double) Math.max(rows.size(), 1);
        return new Cut(delimiter, lines, width, evenness, header, lines.isEmpty() ? 0 : matches(lines.get(header)));
    }

    private static int titleLimit(List<Line> lines) {
        return MAX_TITLE_LINES
                + (int) lines.stream()
                        .takeWhile(line -> line.field(0).startsWith("#"))
                        .count();
    }

    /** How much a line looks like the header. The first of the best is taken. */
    private int rank(Line line, char delimiter, int reach) {
        boolean isComment = line.field(0).startsWith(delimiter == CsvLayout.WHITESPACE ? "#" : "# ");
        boolean isFull = line.reach() >= reach && line.filled() * 2 >= reach;
        return 2 * matches(line) + (isFull && !isComment ? 1 : 0);
    }

    private int matches(Line line) {
        if (wanted.isEmpty()) {
            return 0;
        }
        Set<String> names = line.fields().stream().map(Names::loose).collect(Collectors.toSet());
        return (int) wanted.stream().filter(names::contains).count();
    }

    private boolean isBetter(Cut cut, Cut best) {
        if (cut.matches() != best.matches()) {
            return cut.matches() > best.matches();
        }
        if (cut.matches() > 0) {
            // One named column is found by any delimiter that a file of one column lacks.
            return cut.delimiter() != CsvLayout.WHITESPACE && headerWidth(cut) > headerWidth(best);
        }
        if (cut.width() < 2 || best.width() < 2) {
            return cut.width() >= 2
                    && (cut.delimiter() != CsvLayout.WHITESPACE || mayLackHeader || cut.evenness() == 1);
        }
        if (cut.delimiter() == CsvLayout.WHITESPACE) {
            return best.delimiter() == '\t' && cut.evenness() > best.evenness();
        }
        // Commas also stand in text and numbers, which the other delimiters seldom do in every line.
        return cut.evenness() > best.evenness() || (cut.evenness() == best.evenness() && cut.width() >= best.width());
    }

    private static int headerWidth(Cut cut) {
        return cut.lines().get(cut.header()).fields().size();
    }

    private static int widest(Cut cut) {
        return cut.delimiter() == CsvLayout.WHITESPACE
                ? cut.lines().stream()
                        .mapToInt(line -> line.fields().size())
                        .max()
                        .orElse(0)
                : cut.width();
    }

    /** Taking a row for a header loses it, and the reverse makes one up, so a doubt is the user's to settle. */
    private boolean startsWithHeader(Cut cut) {
        Line first = cut.lines().get(0);
        if (!wanted.isEmpty() && cut.matches() == wanted.size()) {
            return true;
        }
        if (first.fields().stream().anyMatch(field -> Numbers.isNumber(field.strip()))) {
            return false;
        }
        if (namesAnEndpoint(first.field(0)) && namesAnEndpoint(first.field(1))) {
            return true;
        }
        List<Line> rest = cut.lines().subList(1, cut.lines().size());
        boolean aboveNumbers = !rest.isEmpty()
                && IntStream.range(0, first.fields().size())
                        .anyMatch(column -> rest.stream().allMatch(line -> Numbers.isNumber(line.field(column))));
        boolean whitespace = cut.delimiter() == CsvLayout.WHITESPACE;
        boolean repeats = new HashSet<>(first.fields()).size() < first.fields().size();
        if (aboveNumbers && !whitespace && (repeats || options.columns().isEmpty())) {
            return true;
        }
        if (!aboveNumbers
                && (whitespace || !comment.isEmpty() || !options.columns().isEmpty())) {
            return false;
        }
        throw new DefinitionException(file.shown() + ", line " + first.number() + ": "
                + BadDataException.quote(String.join(String.valueOf(cut.delimiter()), first.fields()))
                + " may be a header or a row. Say csv: {header: true} or csv: {header: false} in a definition");
    }

    private static boolean namesAnEndpoint(String field) {
        return ENDPOINT_NAMES.contains(Names.loose(field)) || field.matches("(?i)(.*[._ ])?id");
    }

    private static boolean isPadded(Line first, boolean isHeader) {
        return isHeader
                ? first.fields().stream().anyMatch(field -> !field.equals(field.strip()))
                : first.fields().size() > 1 && first.fields().stream().skip(1).allMatch(field -> field.startsWith(" "));
    }
}
