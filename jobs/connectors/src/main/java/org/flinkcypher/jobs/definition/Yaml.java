package org.flinkcypher.jobs.definition;

import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Parses YAML within limits that keep a hostile file from filling the stack or the heap. */
public final class Yaml {
    static final int MAX_BYTES = 1 << 20;
    private static final int MAX_ALIASES = 200;
    private static final int MAX_DEPTH = 16;

    private Yaml() {}

    public static Setting parse(String file, String text) {
        LoadSettings settings = LoadSettings.builder()
                .setMaxAliasesForCollections(MAX_ALIASES)
                .setBufferSize(text.length() + 1)
                .build();
        try {
            checkLimits(file, new Parse(settings).parseString(text));
            return new Compose(settings)
                    .composeString(text)
                    .map(root -> new Setting(file, "The definition", root))
                    .orElseThrow(() -> new DefinitionException(new Location(file, 0), "The definition is empty"));
        } catch (MarkedYamlEngineException wrong) {
            int line = wrong.getProblemMark().map(mark -> mark.getLine() + 1).orElse(0);
            throw new DefinitionException(new Location(file, line), "This is not valid YAML: " + wrong.getProblem());
        } catch (YamlEngineException | IllegalArgumentException wrong) {
            throw new DefinitionException(new Location(file, 0), "This is not valid YAML: " + wrong.getMessage());
        }
    }

    private static void checkLimits(String file, Iterable<Event> events) {
        int depth = 0;
        int aliases = 0;
        for (Event event : events) {
            depth += event instanceof CollectionStartEvent ? 1 : event instanceof CollectionEndEvent ? -1 : 0;
            aliases += event instanceof AliasEvent ? 1 : 0;
            if (depth > MAX_DEPTH || aliases > MAX_ALIASES) {
                throw new DefinitionException(
                        new Location(
                                file,
                                event.getStartMark()
                                        .map(mark -> mark.getLine() + 1)
                                        .orElse(0)),
                        depth > MAX_DEPTH
                                ? "A definition may nest at most " + MAX_DEPTH + " levels deep"
                                : "A definition may use at most " + MAX_ALIASES + " YAML aliases");
            }
        }
    }
}
