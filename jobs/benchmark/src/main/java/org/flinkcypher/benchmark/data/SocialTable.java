package org.flinkcypher.benchmark.data;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The tables of the social graph, in the shape of the LDBC Social Network Benchmark's. */
public enum SocialTable {
    PLACE("Place", "id:long,name,type"),
    ORGANISATION("Organisation", "id:long,name,type"),
    TAG_CLASS("TagClass", "id:long,name"),
    TAG("Tag", "id:long,name"),
    PERSON(
            "Person",
            "id:long,firstName,lastName,gender,birthday:long,creationDate:long,locationIP,browserUsed,speaks:string[],email:string[]"),
    FORUM("Forum", "id:long,title,creationDate:long"),
    POST("Post:Message", "id:long,imageFile,creationDate:long,browserUsed,content,length:long"),
    COMMENT("Comment:Message", "id:long,creationDate:long,browserUsed,content,length:long"),

    PLACE_PART_OF("IS_PART_OF", PLACE, PLACE, ""),
    ORGANISATION_LOCATED_IN("IS_LOCATED_IN", ORGANISATION, PLACE, ""),
    SUBCLASS_OF("IS_SUBCLASS_OF", TAG_CLASS, TAG_CLASS, ""),
    HAS_TYPE("HAS_TYPE", TAG, TAG_CLASS, ""),
    PERSON_LOCATED_IN("IS_LOCATED_IN", PERSON, PLACE, ""),
    HAS_INTEREST("HAS_INTEREST", PERSON, TAG, ""),
    STUDY_AT("STUDY_AT", PERSON, ORGANISATION, ",classYear:long"),
    WORK_AT("WORK_AT", PERSON, ORGANISATION, ",workFrom:long"),
    KNOWS("KNOWS", PERSON, PERSON, ",creationDate:long"),
    HAS_MODERATOR("HAS_MODERATOR", FORUM, PERSON, ""),
    HAS_MEMBER("HAS_MEMBER", FORUM, PERSON, ",joinDate:long"),
    FORUM_TAG("HAS_TAG", FORUM, TAG, ""),
    CONTAINER_OF("CONTAINER_OF", FORUM, POST, ""),
    POST_CREATOR("HAS_CREATOR", POST, PERSON, ""),
    POST_TAG("HAS_TAG", POST, TAG, ""),
    POST_LOCATED_IN("IS_LOCATED_IN", POST, PLACE, ""),
    LIKES_POST("LIKES", PERSON, POST, ",creationDate:long"),
    COMMENT_CREATOR("HAS_CREATOR", COMMENT, PERSON, ""),
    COMMENT_TAG("HAS_TAG", COMMENT, TAG, ""),
    COMMENT_LOCATED_IN("IS_LOCATED_IN", COMMENT, PLACE, ""),
    REPLY_OF_POST("REPLY_OF", COMMENT, POST, ""),
    REPLY_OF_COMMENT("REPLY_OF", COMMENT, COMMENT, ""),
    LIKES_COMMENT("LIKES", PERSON, COMMENT, ",creationDate:long");

    private final String labels;
    private final String from;
    private final String to;

    /** With Neo4j's names for their types, where not text. A column named type holds a further label. */
    private final String columns;

    SocialTable(String labels, String columns) {
        this.labels = labels;
        this.from = "";
        this.to = "";
        this.columns = columns;
    }

    SocialTable(String type, SocialTable from, SocialTable to, String properties) {
        this.labels = type;
        this.from = from.firstLabel();
        this.to = to.firstLabel();
        this.columns = "src,dst" + properties;
    }

    public String tableName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String fileName() {
        return tableName() + ".csv";
    }

    public boolean holdsNodes() {
        return from.isEmpty();
    }

    /** A node's labels with colons between them, or a relationship's type. */
    public String labels() {
        return labels;
    }

    public String firstLabel() {
        return labels.split(":")[0];
    }

    /** The header that neo4j-admin import takes. */
    public String importHeader() {
        return holdsNodes()
                ? columns.replace("id:long", "id:ID(" + firstLabel() + ")").replace(",type", ",:LABEL")
                : columns.replace("src,dst", ":START_ID(" + from + "),:END_ID(" + to + ")");
    }

    String header() {
        return Arrays.stream(columns.split(","))
                .map(column -> column.split(":")[0])
                .collect(Collectors.joining(","));
    }

    String key() {
        return holdsNodes() ? "id" : "src, dst";
    }

    /** This table's entry in a graph definition. A second source holds changes. */
    String definition(List<String> sources) {
        String entry = holdsNodes()
                ? "label: [" + labels.replace(":", ", ") + "], key: id"
                : "type: " + labels + ", from: {label: " + from + ", column: src}, to: {label: " + to
                        + ", column: dst}";
        entry += columns.endsWith(",type") ? ", labelColumn: type" : "";
        entry += this == PERSON ? ", types: {speaks: list<string>, email: list<string>}" : "";
        entry += sources.size() == 1 ? "" : (holdsNodes() ? "" : ", key: [src, dst]") + ", time: time, op: op";
        return "  - {" + entry + ", source: " + sources + "}\n";
    }
}
