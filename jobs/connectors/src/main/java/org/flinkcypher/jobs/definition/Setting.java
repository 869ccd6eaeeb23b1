package org.flinkcypher.jobs.definition;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.flinkcypher.cluster.FlinkDurations;
import org.flinkcypher.error.Spelling;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** A value in a YAML file. Each way to read it fails with the file and line where the value is of another shape. */
public final class Setting {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([A-Za-z_][A-Za-z0-9_]*)}");

    private final String file;
    private final String name;
    private final Node node;

    Setting(String file, String name, Node node) {
        this.file = file;
        this.name = name;
        this.node = node;
    }

    public Location at() {
        return new Location(
                file, node.getStartMark().map(mark -> mark.getLine() + 1).orElse(0));
    }

    public DefinitionException wrong(String message) {
        return new DefinitionException(at(), message);
    }

    public DefinitionException expected(String what) {
        return wrong(name + " must be " + what);
    }

    public boolean isMapping() {
        return node instanceof MappingNode;
    }

    public boolean isList() {
        return node instanceof SequenceNode;
    }

    /** The entries of a mapping, in order. */
    public Map<String, Setting> entries() {
        Map<String, Setting> entries = new LinkedHashMap<>();
        for (NodeTuple tuple : tuples()) {
            Setting key = keyOf(tuple);
            if (entries.put(key.text(), new Setting(file, "'" + key.text() + "'", tuple.getValueNode())) != null) {
                throw key.wrong("The key '" + key.text() + "' is given twice");
            }
        }
        return entries;
    }

    /** Refuses a mapping with any other key, naming the nearest of these. */
    public void allow(String... keys) {
        List<String> known = List.of(keys);
        for (NodeTuple tuple : tuples()) {
            Setting key = keyOf(tuple);
            if (!known.contains(key.text())) {
                throw key.wrong("Unknown key '" + key.text() + "'. "
                        + Spelling.nearest(key.text(), known)
                                .map(nearest -> "Did you mean '" + nearest + "'?")
                                .orElse("The keys here are " + String.join(", ", known)));
            }
        }
    }

    public Optional<Setting> find(String key) {
        return Optional.ofNullable(entries().get(key));
    }

    public Setting get(String key) {
        return find(key).orElseThrow(() -> wrong("The key '" + key + "' is missing"));
    }

    /** The items of a list, or else this value alone. */
    public List<Setting> items() {
        if (node instanceof SequenceNode list) {
            return list.getValue().stream()
                    .map(item -> new Setting(file, "Each item of " + name, item))
                    .toList();
        }
        return List.of(this);
    }

    /** A scalar as it is written, which may be empty. */
    public String rawText() {
        if (node instanceof ScalarNode scalar) {
            return scalar.getValue();
        }
        throw expected("a single value");
    }

    public String text() {
        if (rawText().isBlank()) {
            throw wrong(name + " has no value");
        }
        return rawText();
    }

    /** The text, with each <code>${NAME}</code> replaced by that environment variable. */
    public String expandedText() {
        return VARIABLE.matcher(rawText()).replaceAll(variable -> {
            String value = System.getenv(variable.group(1));
            if (value == null) {
                throw wrong("The environment variable " + variable.group(1) + " is not set");
            }
            return Matcher.quoteReplacement(value);
        });
    }

    /** One text, or a list of at least one. */
    public List<String> texts() {
        List<String> texts = items().stream().map(Setting::text).toList();
        if (texts.isEmpty()) {
            throw wrong(name + " has no value");
        }
        return texts;
    }

    public boolean flag() {
        return switch (text().toLowerCase(Locale.ROOT)) {
            case "true", "yes" -> true;
            case "false", "no" -> false;
            default -> throw expected("true or false");
        };
    }

    /** A Flink duration, in milliseconds. */
    public long millis() {
        try {
            return FlinkDurations.parse(text()).toMillis();
        } catch (IllegalArgumentException | ArithmeticException unreadable) {
            throw expected("a duration, such as 500ms, 10m or 1d");
        }
    }

    /** One of an enum's constants, written as {@code day-first} for {@code DAY_FIRST}. */
    public <E extends Enum<E>> E choice(Class<E> type) {
        return choice(Arrays.asList(type.getEnumConstants()));
    }

    public <E extends Enum<E>> E choice(List<E> choices) {
        List<String> names = choices.stream()
                .map(choice -> choice.name().toLowerCase(Locale.ROOT).replace('_', '-'))
                .toList();
        int index = names.indexOf(text().toLowerCase(Locale.ROOT));
        if (index < 0) {
            throw expected("one of " + String.join(", ", names));
        }
        return choices.get(index);
    }

    private List<NodeTuple> tuples() {
        if (node instanceof MappingNode mapping) {
            return mapping.getValue();
        }
        throw expected("a mapping of keys to values");
    }

    private Setting keyOf(NodeTuple tuple) {
        return new Setting(file, "A key", tuple.getKeyNode());
    }
}
