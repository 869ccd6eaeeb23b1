package org.flinkcypher.jobs;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.annotation.Experimental;
import org.apache.flink.annotation.Public;
import org.apache.flink.annotation.PublicEvolving;
import org.flinkcypher.ir.Type;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the order of the packages of all modules. */
class LayeringTest {
    /** From the bottom up. A package may use those on earlier lines only. */
    private static final List<List<String>> LAYERS = List.of(
            List.of("state", "error"),
            List.of("value"),
            List.of("ir"),
            List.of("graph", "function"),
            List.of("syntax"),
            List.of("semantics"),
            List.of("expression"),
            List.of("operator"),
            List.of("dataflow"),
            List.of("plan", "worker"),
            List.of("local", "store", "cluster"),
            List.of("flink"),
            List.of("api"),
            List.of("jobs"));

    private static final List<String> PUBLIC_API = List.of("api", "error", "value");
    private static final List<String> CONNECTOR_INTERFACE =
            List.of("graph", "cluster", "state.column", "state.arrow", "state.csr", "state.page");

    /** The packages and classes that may use what is not Flink's public API. */
    private static final List<String> FLINK_ADAPTERS = List.of(
            "cluster",
            "state.flink",
            "flink.Delivery",
            "flink.KeyedBlobStore",
            "flink.WorkMail",
            "api.Savepoint",
            "jobs.host.embedded",
            "jobs.host.RemoteCluster",
            "jobs.output.history.OutputTakenException",
            "jobs.serve.link.LinkCall",
            "jobs.serve.link.Relay",
            "jobs.serve.link.RelayCoordinator",
            "jobs.source.reader.StateFormat");

    /** Flink does not mark these as public, but the methods of its public operators, streams and sinks take or give them. */
    private static final Set<String> IN_PUBLIC_SIGNATURES = Set.of(
            "StreamRecord",
            "WatermarkStatus",
            "Transformation",
            "StreamingRuntimeContext",
            "ProcessingTimeService",
            "KeyedStateBackend",
            "CheckpointOptions",
            "CheckpointStreamFactory",
            "OperatorSnapshotFutures",
            "OutputFileConfig");

    private static JavaClasses product;

    @BeforeAll
    static void importClasses() {
        product = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .withImportOption(location -> !location.contains("-tests.jar"))
                .importPackages("org.flinkcypher");
    }

    private static String[] packages(List<String> names) {
        return names.stream().map(name -> "org.flinkcypher." + name + "..").toArray(String[]::new);
    }

    private static String[] packages(String... names) {
        return packages(List.of(names));
    }

    @Test
    void everyPackageHasALayer() {
        classes()
                .should()
                .resideInAnyPackage(
                        packages(LAYERS.stream().flatMap(List::stream).toList()))
                .check(product);
    }

    @Test
    void packagesUseOnlyLowerLayers() {
        for (int layer = 0; layer < LAYERS.size() - 1; layer++) {
            for (String name : LAYERS.get(layer)) {
                List<String> notBelow = LAYERS.subList(layer, LAYERS.size()).stream()
                        .flatMap(List::stream)
                        .filter(other -> !other.equals(name))
                        .toList();
                noClasses()
                        .that()
                        .resideInAnyPackage(packages(name))
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(packages(notBelow))
                        .check(product);
            }
        }
    }

    @Test
    void theEngineKnowsNothingOfFlink() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages("state.flink", "cluster", "flink", "api", "jobs"))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.flink..")
                .check(product);
    }

    @Test
    void onlyAdaptersUseFlinksInternals() {
        assertThat(product.stream()
                        .filter(ours -> !isFlinkAdapter(ours))
                        .flatMap(ours -> ours.getDirectDependenciesFromSelf().stream())
                        .filter(use ->
                                isInternalToFlink(outermost(use.getTargetClass().getBaseComponentType())))
                        .map(use -> use.getOriginClass().getName() + " uses "
                                + use.getTargetClass().getName())
                        .distinct())
                .isEmpty();
    }

    private static boolean isFlinkAdapter(JavaClass ours) {
        String name = outermost(ours).getName() + ".";
        return FLINK_ADAPTERS.stream().anyMatch(adapter -> name.startsWith("org.flinkcypher." + adapter + "."));
    }

    private static boolean isInternalToFlink(JavaClass type) {
        return type.getName().startsWith("org.apache.flink.")
                && !IN_PUBLIC_SIGNATURES.contains(type.getSimpleName())
                && Stream.of(Public.class, PublicEvolving.class, Experimental.class)
                        .map(Class::getName)
                        .noneMatch(type::isAnnotatedWith);
    }

    private static JavaClass outermost(JavaClass type) {
        return type.getEnclosingClass().map(LayeringTest::outermost).orElse(type);
    }

    @Test
    void jobsUseOnlyThePublicApiAndTheConnectorInterface() {
        noClasses()
                .that()
                .resideInAnyPackage(packages("jobs"))
                .should()
                .dependOnClassesThat(JavaClass.Predicates.resideInAPackage("org.flinkcypher..")
                        .and(JavaClass.Predicates.resideOutsideOfPackages(packages(PUBLIC_API)))
                        .and(JavaClass.Predicates.resideOutsideOfPackages(packages(CONNECTOR_INTERFACE)))
                        .and(JavaClass.Predicates.resideOutsideOfPackages(packages("jobs")))
                        .and(DescribedPredicate.not(JavaClass.Predicates.belongToAnyOf(Type.class))))
                .check(product);
    }

    @Test
    void thePackagesOfJobsFormNoCycle() {
        slices().matching("org.flinkcypher.jobs.(*)..")
                .should()
                .beFreeOfCycles()
                .check(product);
    }
}
