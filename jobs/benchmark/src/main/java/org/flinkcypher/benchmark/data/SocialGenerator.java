package org.flinkcypher.benchmark.data;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongHashSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/**
 * A social network with about the counts of LDBC's scale factor 1 at 9,900 people: 3.2 million nodes and 17 million
 * relationships. Friendships are skewed and partly local; people with many friends run and fill more forums; tags,
 * names and countries are skewed too. The changes are further forums with all their activity, and friendships and likes
 * that come and go.
 */
final class SocialGenerator {
    static final long START = 1_262_304_000_000L;
    static final long DAY = 86_400_000L;
    static final int DAYS = 1000;

    private static final int CONTINENTS = 6;
    private static final int COUNTRIES = 111;
    private static final int CITIES = 1343;
    private static final int COMPANIES = 1575;
    private static final int UNIVERSITIES = 6380;
    private static final int TAG_CLASSES = 71;
    private static final int TAGS = 16_080;
    private static final int FORUMS_A_PERSON = 9;
    private static final int FRIENDSHIPS_A_PERSON = 18;
    private static final String[] BROWSERS = {"Firefox", "Chrome", "Safari", "Opera"};
    private static final String WORDS = "and so the talk goes on about this or that ".repeat(8);

    private final SplittableRandom random = new SplittableRandom(1);
    private final SocialFiles files;
    private final int people;
    private final int[] countries;
    private final List<List<Integer>> interests = new ArrayList<>();
    private final List<IntArrayList> friends;

    /** Both people of each friendship, so that a random entry is a person chosen by degree. */
    private final IntArrayList friendshipEnds = new IntArrayList();

    private final LongHashSet everFriends = new LongHashSet();
    private final List<Object[]> friendships = new ArrayList<>();
    private final List<Object[]> postLikes = new ArrayList<>();
    private long nextId;
    private long now = START;

    SocialGenerator(SocialFiles files, int people) {
        this.files = files;
        this.people = people;
        countries = new int[people];
        friends = Stream.generate(IntArrayList::new).limit(people).toList();
    }

    void write(int changes) throws IOException {
        writeWorld();
        for (int person = 0; person < people; person++) {
            writePerson(person);
        }
        for (int i = 0; i < people * FRIENDSHIPS_A_PERSON; i++) {
            befriend();
        }
        int forums = people * FORUMS_A_PERSON;
        for (int forum = 0; forum < forums; forum++) {
            now += DAYS * DAY / forums;
            writeForum();
        }
        files.startChanges(changes);
        while (files.wantsChanges()) {
            now += DAYS * DAY / forums;
            writeForum();
            befriend();
            befriend();
            deleteOne(SocialTable.KNOWS, friendships);
            deleteOne(SocialTable.LIKES_POST, postLikes);
        }
    }

    private void writeWorld() throws IOException {
        for (int continent = 0; continent < CONTINENTS; continent++) {
            files.insert(SocialTable.PLACE, COUNTRIES + CITIES + continent, "Continent_" + continent, "Continent");
        }
        for (int country = 0; country < COUNTRIES; country++) {
            files.insert(SocialTable.PLACE, country, "Country_" + country, "Country");
            files.insert(SocialTable.PLACE_PART_OF, country, COUNTRIES + CITIES + country % CONTINENTS);
        }
        for (int city = 0; city < CITIES; city++) {
            files.insert(SocialTable.PLACE, COUNTRIES + city, "City_" + city, "City");
            files.insert(SocialTable.PLACE_PART_OF, COUNTRIES + city, city % COUNTRIES);
        }
        for (int id = 0; id < COMPANIES + UNIVERSITIES; id++) {
            String kind = id < COMPANIES ? "Company" : "University";
            files.insert(SocialTable.ORGANISATION, id, kind + "_" + id, kind);
            files.insert(
                    SocialTable.ORGANISATION_LOCATED_IN, id, id < COMPANIES ? id % COUNTRIES : COUNTRIES + id % CITIES);
        }
        for (int tagClass = 0; tagClass < TAG_CLASSES; tagClass++) {
            files.insert(SocialTable.TAG_CLASS, tagClass, "Class_" + tagClass);
            if (tagClass > 0) {
                files.insert(SocialTable.SUBCLASS_OF, tagClass, (tagClass - 1) / 4);
            }
        }
        for (int tag = 0; tag < TAGS; tag++) {
            files.insert(SocialTable.TAG, tag, "Tag_" + tag);
            files.insert(SocialTable.HAS_TYPE, tag, random.nextInt(TAG_CLASSES));
        }
    }

    private void writePerson(int person) throws IOException {
        int country = skewed(COUNTRIES, 2);
        countries[person] = country;
        files.insert(
                SocialTable.PERSON,
                person,
                "First_" + skewed(1500, 2),
                "Last_" + skewed(2000, 2),
                random.nextBoolean() ? "female" : "male",
                (3653 + random.nextInt(3653)) * DAY,
                START - random.nextLong(DAYS * DAY),
                "10." + country + "." + person / 256 % 256 + "." + person % 256,
                browser(),
                "en;language_" + country,
                "person" + person + "@example.org;p" + person + "@example.com");
        files.insert(
                SocialTable.PERSON_LOCATED_IN,
                person,
                COUNTRIES + country + COUNTRIES * random.nextInt(CITIES / COUNTRIES));
        interests.add(List.copyOf(some(1 + count(22.5), () -> skewed(TAGS, 3))));
        for (int tag : interests.get(person)) {
            files.insert(SocialTable.HAS_INTEREST, person, tag);
        }
        if (random.nextInt(5) > 0) {
            files.insert(SocialTable.STUDY_AT, person, COMPANIES + skewed(UNIVERSITIES, 2), random.nextInt(2000, 2012));
        }
        for (int company : some(count(2.3), () -> country + COUNTRIES * random.nextInt(COMPANIES / COUNTRIES))) {
            files.insert(SocialTable.WORK_AT, person, company, random.nextInt(2000, 2013));
        }
    }

    private void befriend() throws IOException {
        int one;
        int other;
        do {
            one = sociable();
            other = random.nextInt(5) < 2 ? Math.floorMod(one + random.nextInt(-60, 61), people) : sociable();
        } while (one == other || !everFriends.add((long) Math.min(one, other) * people + Math.max(one, other)));
        friends.get(one).add(other);
        friends.get(other).add(one);
        friendshipEnds.add(one, other);
        friendships.add(new Object[] {one, other, now});
        files.insert(SocialTable.KNOWS, one, other, now);
    }

    /** A multiplier spreads the most sociable people over all ids. */
    private int sociable() {
        return (int) (skewed(people, 1.7) * 1_000_003L % people);
    }

    private void deleteOne(SocialTable table, List<Object[]> rows) throws IOException {
        Object[] deleted = rows.set(random.nextInt(rows.size()), rows.get(rows.size() - 1));
        rows.remove(rows.size() - 1);
        files.change(table, "delete", deleted);
    }

    private void writeForum() throws IOException {
        long forum = nextId++;
        int moderator = friendshipEnds.get(random.nextInt(friendshipEnds.size()));
        files.insert(SocialTable.FORUM, forum, "Forum " + forum, now);
        files.insert(SocialTable.HAS_MODERATOR, forum, moderator);
        List<Integer> topics = List.copyOf(some(1 + count(3.6), () -> pick(interests.get(moderator))));
        for (int tag : topics) {
            files.insert(SocialTable.FORUM_TAG, forum, tag);
        }
        List<Integer> members = List.copyOf(
                some(1 + count(20), () -> random.nextInt(4) == 0 ? random.nextInt(people) : friendOf(moderator)));
        for (int member : members) {
            files.insert(SocialTable.HAS_MEMBER, forum, member, now + random.nextLong(30 * DAY));
        }
        for (int left = count(11.2); left > 0; left--) {
            writeThread(forum, random.nextBoolean() ? moderator : pick(members), members, topics);
        }
    }

    /** Three posts in four are photos, without text, tags or replies. */
    private void writeThread(long forum, int author, List<Integer> members, List<Integer> topics) throws IOException {
        long post = nextId++;
        long sent = now + random.nextLong(30 * DAY);
        boolean photo = random.nextInt(4) > 0;
        String text = photo ? "" : text(80 + random.nextInt(160));
        files.insert(
                SocialTable.POST, post, photo ? "photo" + post + ".jpg" : "", sent, browser(), text, text.length());
        files.insert(SocialTable.CONTAINER_OF, forum, post);
        files.insert(SocialTable.POST_CREATOR, post, author);
        files.insert(SocialTable.POST_LOCATED_IN, post, whereabouts(author));
        for (int fan : some(count(0.85), () -> pick(members))) {
            Object[] like = {fan, post, sent + random.nextLong(7 * DAY)};
            postLikes.add(like);
            files.insert(SocialTable.LIKES_POST, like);
        }
        if (photo) {
            return;
        }
        for (int tag : some(1 + count(2.6), () -> tagAmong(topics))) {
            files.insert(SocialTable.POST_TAG, post, tag);
        }
        for (int left = count(8.2); left > 0; left--) {
            sent += random.nextLong(DAY / 4);
            writeComment(post, sent, members, topics);
        }
    }

    private void writeComment(long post, long sent, List<Integer> members, List<Integer> topics) throws IOException {
        long comment = nextId++;
        long parent = random.nextInt(3) == 0 ? post : random.nextLong(post, comment);
        int author = pick(members);
        String text = text(random.nextInt(3) == 0 ? 60 + random.nextInt(60) : 3);
        files.insert(SocialTable.COMMENT, comment, sent, browser(), text, text.length());
        files.insert(parent == post ? SocialTable.REPLY_OF_POST : SocialTable.REPLY_OF_COMMENT, comment, parent);
        files.insert(SocialTable.COMMENT_CREATOR, comment, author);
        files.insert(SocialTable.COMMENT_LOCATED_IN, comment, whereabouts(author));
        for (int tag : some(count(1.6), () -> tagAmong(topics))) {
            files.insert(SocialTable.COMMENT_TAG, comment, tag);
        }
        for (int fan : some(count(0.8), () -> pick(members))) {
            files.insert(SocialTable.LIKES_COMMENT, fan, comment, sent + random.nextLong(7 * DAY));
        }
    }

    private int friendOf(int person) {
        return friends.get(person).get(random.nextInt(friends.get(person).size()));
    }

    private int tagAmong(List<Integer> topics) {
        return random.nextBoolean() ? pick(topics) : skewed(TAGS, 3);
    }

    private int whereabouts(int person) {
        return random.nextInt(20) == 0 ? random.nextInt(COUNTRIES) : countries[person];
    }

    private String browser() {
        return BROWSERS[skewed(BROWSERS.length, 2)];
    }

    private static String text(int length) {
        return WORDS.substring(0, length).strip();
    }

    private int pick(List<Integer> values) {
        return values.get(random.nextInt(values.size()));
    }

    /** Below the bound, and the likelier the lower. */
    private int skewed(int bound, double power) {
        return (int) (bound * Math.pow(random.nextDouble(), power));
    }

    /** Geometric, with the given mean. */
    private int count(double mean) {
        return (int) (Math.log(1 - random.nextDouble()) / Math.log(mean / (mean + 1)));
    }

    /** The distinct results of so many draws. */
    private static Set<Integer> some(int draws, IntSupplier draw) {
        Set<Integer> values = new LinkedHashSet<>();
        for (int i = 0; i < draws; i++) {
            values.add(draw.getAsInt());
        }
        return values;
    }
}
