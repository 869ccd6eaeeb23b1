package org.flinkcypher.tck;

import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.flinkcypher.value.DurationValue;
import org.flinkcypher.value.NodeValue;
import org.flinkcypher.value.PathValue;
import org.flinkcypher.value.RelationshipValue;

/** Values as the kit's tables give them: entities without ids, and temporal values as text. */
final class Notation {
    record Node(List<String> labels, Object properties) {}

    record Relationship(String type, Object properties) {}

    record Step(Relationship relationship, boolean forwards, Node end) {}

    record Path(Node start, List<Step> steps) {}

    private static final Pattern WORD = Pattern.compile("`[^`]*`|[\\w.+-]+");

    private final String text;
    private int next;

    private Notation(String text) {
        this.text = text;
    }

    static Object parse(String text) {
        Notation notation = new Notation(text);
        Object value = notation.value();
        if (notation.next < text.length()) {
            throw new IllegalArgumentException("More than a value: " + text);
        }
        return value;
    }

    /** Brings a result's value, or a parsed one, into the form in which the two are compared. */
    static Object of(Object value, boolean listsAreBags) {
        if (value instanceof List<?> list) {
            List<Object> items = new ArrayList<>();
            list.forEach(item -> items.add(of(item, listsAreBags)));
            if (listsAreBags) {
                items.sort(Comparator.comparing(String::valueOf));
            }
            return items;
        } else if (value instanceof Map<?, ?> map) {
            Map<Object, Object> entries = new TreeMap<>();
            map.forEach((key, entry) -> entries.put(key, of(entry, listsAreBags)));
            return entries;
        } else if (value instanceof NodeValue node) {
            return new Node(node.labels().stream().sorted().toList(), of(node.properties(), false));
        } else if (value instanceof RelationshipValue relationship) {
            return new Relationship(relationship.type(), of(relationship.properties(), false));
        } else if (value instanceof PathValue path) {
            return of(path);
        } else if (value instanceof Double number && number == 0) {
            // The kit writes 0.0 for either zero.
            return 0.0;
        }
        return value instanceof Temporal || value instanceof DurationValue ? value.toString() : value;
    }

    private static Path of(PathValue path) {
        List<Step> steps = new ArrayList<>();
        for (int i = 0; i < path.relationships().size(); i++) {
            RelationshipValue relationship = path.relationships().get(i);
            steps.add(new Step(
                    (Relationship) of(relationship, false),
                    relationship.start() == path.nodes().get(i).id(),
                    (Node) of(path.nodes().get(i + 1), false)));
        }
        return new Path((Node) of(path.nodes().get(0), false), steps);
    }

    private Object value() {
        if (sees("'")) {
            return string();
        } else if (sees("(")) {
            return node();
        } else if (sees("[:")) {
            return relationship();
        } else if (sees("{")) {
            return map();
        } else if (takes("<")) {
            return path();
        } else if (takes("[")) {
            List<Object> items = new ArrayList<>();
            while (!takes("]")) {
                items.add(value());
                takes(",");
            }
            return items;
        }
        String word = word();
        return switch (word) {
            case "null" -> null;
            case "true", "false" -> Boolean.valueOf(word);
            default -> word.matches("-?\\d+") ? (Object) Long.valueOf(word) : (Object) Double.valueOf(word);
        };
    }

    private String string() {
        StringBuilder string = new StringBuilder();
        for (next++; text.charAt(next) != '\''; next++) {
            if (text.startsWith("\\'", next) || text.startsWith("\\\\", next)) {
                next++;
            }
            string.append(text.charAt(next));
        }
        next++;
        return string.toString();
    }

    private Map<String, Object> map() {
        Map<String, Object> entries = new TreeMap<>();
        if (takes("{")) {
            while (!takes("}")) {
                String key = word();
                take(":");
                entries.put(key, value());
                takes(",");
            }
        }
        return entries;
    }

    private Node node() {
        take("(");
        List<String> labels = new ArrayList<>();
        while (takes(":")) {
            labels.add(word());
        }
        Node node = new Node(labels.stream().sorted().toList(), map());
        take(")");
        return node;
    }

    private Relationship relationship() {
        take("[:");
        Relationship relationship = new Relationship(word(), map());
        take("]");
        return relationship;
    }

    private Path path() {
        Node start = node();
        List<Step> steps = new ArrayList<>();
        while (!takes(">")) {
            boolean forwards = !takes("<");
            take("-");
            Relationship relationship = relationship();
            take(forwards ? "->" : "-");
            steps.add(new Step(relationship, forwards, node()));
        }
        return new Path(start, steps);
    }

    private String word() {
        skipSpaces();
        Matcher word = WORD.matcher(text).region(next, text.length());
        if (!word.lookingAt()) {
            throw new IllegalArgumentException("No word at " + next + " of " + text);
        }
        next = word.end();
        return word.group().replace("`", "");
    }

    private void take(String symbol) {
        if (!takes(symbol)) {
            throw new IllegalArgumentException("No " + symbol + " at " + next + " of " + text);
        }
    }

    private boolean takes(String symbol) {
        boolean seen = sees(symbol);
        next += seen ? symbol.length() : 0;
        return seen;
    }

    private boolean sees(String symbol) {
        skipSpaces();
        return text.startsWith(symbol, next);
    }

    private void skipSpaces() {
        while (text.startsWith(" ", next)) {
            next++;
        }
    }
}
