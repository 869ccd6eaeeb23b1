package org.flinkcypher.benchmark.suite;

import java.util.LinkedHashMap;
import java.util.Map;

/** One measurement, of us alone or of us beside peers. */
public interface Suite {
    /** What is measured, and what it should reach. */
    String target();

    /** Makes, or finds, all data and right answers, and returns what then measures each selected row and engine once. */
    Bench.Action prepare(Bench bench) throws Exception;

    static Map<String, Suite> all() {
        Map<String, Suite> suites = new LinkedHashMap<>();
        suites.put("watch-heap", new WatchSuite(false));
        suites.put("watch-rocksdb", new WatchSuite(true));
        suites.put("payments", new PaymentsSuite());
        suites.put("components", new ComponentsSuite());
        suites.put("rules", new RulesSuite());
        suites.put("rules-state", new RulesStateSuite());
        suites.put("parallelism", new ParallelismSuite());
        suites.put("rings", new RingsSuite());
        suites.put("query-cold", new ColdQuerySuite());
        suites.put("shell-follows", new ShellFollowsSuite());
        suites.put("shell-ldbc", new ShellSocialSuite());
        suites.put("shell-payments", new ShellSqlSuite(false));
        suites.put("shell-subgraphs", new ShellSqlSuite(true));
        suites.put("ic10", new SubscriptionSuite());
        suites.put("latency", new LatencySuite());
        suites.put("serve", new ServeSuite());
        suites.put("scaling", new ScalingSuite());
        suites.put("memory", new MemorySuite());
        suites.put("comprehension", new ComprehensionSuite());
        suites.put("beyond-heap", new BeyondHeapSuite());
        suites.put("retain", new RetainSuite());
        suites.put("forest", new ForestSuite());
        suites.put("shell-start", new ShellStartSuite());
        return suites;
    }
}
