package org.flinkcypher.jobs.definition;

import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The settings under {@code csv}. What is null is worked out from the file.
 *
 * @param delimiter a space stands for any run of spaces and tabs
 * @param comment the character that starts a comment line, or empty for none
 * @param columns names for the columns, or empty to take the header's
 * @param nulls the texts that stand for a missing value in any column
 * @param escaped whether a backslash takes the meaning from a quote, a delimiter or another backslash
 */
public record CsvOptions(
        @Nullable Character delimiter,
        String encoding,
        @Nullable String comment,
        List<String> columns,
        @Nullable Boolean header,
        @Nullable Character decimal,
        @Nullable DateOrder dates,
        List<String> nulls,
        boolean escaped)
        implements Serializable {
    public static final CsvOptions DEFAULT =
            new CsvOptions(null, "UTF-8", null, List.of(), null, null, null, List.of(), false);

    /** How to read {@code 01/02/2024}. */
    public enum DateOrder {
        DAY_FIRST,
        MONTH_FIRST
    }

    public CsvOptions withComment(String character) {
        return new CsvOptions(delimiter, encoding, character, columns, header, decimal, dates, nulls, escaped);
    }

    /** These options, with those that {@code csv} gives in their place. */
    CsvOptions with(Setting csv) {
        csv.allow("delimiter", "encoding", "comment", "columns", "header", "decimal", "dates", "null", "escape");
        CsvOptions options = new CsvOptions(
                csv.find("delimiter").map(CsvOptions::delimiter).orElse(delimiter),
                csv.find("encoding").map(CsvOptions::encoding).orElse(encoding),
                csv.find("comment").map(CsvOptions::comment).orElse(comment),
                csv.find("columns").map(CsvOptions::columns).orElse(columns),
                csv.find("header").map(Setting::flag).orElse(header),
                csv.find("decimal").map(CsvOptions::decimal).orElse(decimal),
                csv.find("dates").map(order -> order.choice(DateOrder.class)).orElse(dates),
                csv.find("null").map(CsvOptions::nulls).orElse(nulls),
                csv.find("escape").map(CsvOptions::escaped).orElse(escaped));
        if (options.delimiter != null && options.delimiter.toString().equals(options.comment)) {
            throw csv.wrong("The delimiter and the comment character must differ");
        }
        return options;
    }

    private static Character delimiter(Setting setting) {
        return switch (setting.rawText().toLowerCase(Locale.ROOT)) {
            case "tab", "\\t" -> '\t';
            case "whitespace", "space" -> ' ';
            default -> character(setting, "a single character, 'tab' or 'whitespace'");
        };
    }

    private static String comment(Setting setting) {
        return setting.rawText().isEmpty()
                ? ""
                : String.valueOf(character(setting, "a single character in quotes, such as \"#\""));
    }

    private static Character decimal(Setting setting) {
        return switch (setting.text()) {
            case ".", "point" -> '.';
            case ",", "comma" -> ',';
            default -> throw setting.expected("\".\" or \",\"");
        };
    }

    private static char character(Setting setting, String expected) {
        String text = setting.rawText();
        if (text.length() != 1 || "\"\r\n".contains(text)) {
            throw setting.expected(expected);
        }
        return text.charAt(0);
    }

    private static String encoding(Setting setting) {
        try {
            return Charset.forName(setting.text()).name();
        } catch (IllegalArgumentException unknown) {
            throw setting.expected("an encoding, such as UTF-8, UTF-16 or windows-1252");
        }
    }

    private static List<String> columns(Setting setting) {
        List<String> names = setting.texts();
        if (new HashSet<>(names).size() < names.size()) {
            throw setting.wrong("The names under 'columns' must differ");
        }
        return names;
    }

    private static List<String> nulls(Setting setting) {
        return setting.items().stream()
                .map(item -> item.rawText().strip())
                .filter(text -> !text.isEmpty())
                .toList();
    }

    private static boolean escaped(Setting setting) {
        return switch (setting.text().toLowerCase(Locale.ROOT)) {
            case "backslash", "\\" -> true;
            case "none", "\"" -> false;
            default -> throw setting.expected("backslash or none");
        };
    }
}
