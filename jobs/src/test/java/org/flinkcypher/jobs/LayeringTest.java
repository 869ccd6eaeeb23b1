package org.flinkcypher.jobs;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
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
