package org.flinkcypher.benchmark.suite;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.flinkcypher.benchmark.data.Follows;
import org.flinkcypher.benchmark.data.Resources;
import org.flinkcypher.benchmark.peer.FlinkSqlPeer;
import org.flinkcypher.benchmark.probe.ReplayProbe;
import org.flinkcypher.benchmark.process.Launcher;
import org.flinkcypher.benchmark.process.Watched;
import org.flinkcypher.benchmark.report.Sample;
import org.flinkcypher.benchmark.report.Unit;

/** The rate of changes, against Flink SQL and the baseline. The heap gets twice the changes, so that every run lasts for seconds. */
record WatchSuite(boolean rocksDb) implements Suite {
    @Override
    public String target() {
        return rocksDb
                ? "`watch` on RocksDB, with checkpoints every 5 s. Targets, as geometric means: 5× Flink SQL, and 1.5× the"
                        + " library of release 0.1.0."
                : "`watch` on the heap, 1,000 changes a snapshot. Target: 4× Flink SQL, geometric mean; none under 1.5×;"
                        + " ahead of the hand-tuned SQL; 2× release 0.1.0, and none slower.";
    }

    @Override
    public Bench.Action prepare(Bench bench) throws Exception {
        Follows follows = bench.follows(1, rocksDb ? 1 : 2);
        List<String> queries = bench.selected(Follows.QUERIES);
        follows.computeAnswers(queries);
        Launcher launcher = bench.launcher();
        return () -> {
            for (String query : queries) {
                bench.forEachProduct(
                        query,
                        (engine, its) -> bench.record(
                                query, engine, Unit.CHANGES_A_SECOND, ourRate(engine, its, follows, query)));
                bench.measure(
                        query,
                        "flink-sql",
                        Unit.CHANGES_A_SECOND,
                        () -> sqlRate(launcher, follows, query, Follows.sql(query)));
                Optional<String> tuned = Resources.find("follows/" + query + ".tuned.sql");
                if (tuned.isPresent()) {
                    bench.measure(
                            query,
                            "flink-sql-tuned",
                            Unit.CHANGES_A_SECOND,
                            () -> sqlRate(launcher, follows, query, tuned.get()));
                }
            }
        };
    }

    /** Release 0.1.0 takes no checkpoint inside a replay of files, so there the baseline's changes are a live stream. */
    private double ourRate(String engine, Launcher launcher, Follows follows, String query) throws Exception {
        if (rocksDb && engine.equals(Sample.BASELINE)) {
            return rate(launcher, follows, query, ReplayProbe.class, Follows.cypher(query));
        }
        Watches watches = rocksDb ? Watches.onRocksDb(launcher) : Watches.onHeap(launcher);
        return watches.time(follows, query).changesASecond();
    }

    private double sqlRate(Launcher launcher, Follows follows, String query, String sql) throws Exception {
        return rate(launcher, follows, query, FlinkSqlPeer.class, sql, follows.initialAnswer(query));
    }

    private double rate(Launcher launcher, Follows follows, String query, Class<?> main, Object... own)
            throws Exception {
        List<Object> arguments = new ArrayList<>(List.of(follows.folder()));
        arguments.addAll(List.of(own));
        arguments.add("parallelism.default=" + launcher.cores());
        if (rocksDb) {
            arguments.addAll(Watches.rocksDb(launcher));
        }
        Watched watched = Watched.of(launcher.java(main, arguments.toArray()).output())
                .check(follows.initialAnswer(query), follows.finalAnswer(query));
        return follows.changes() / watched.changeSeconds();
    }
}
