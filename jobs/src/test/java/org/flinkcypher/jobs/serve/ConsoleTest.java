package org.flinkcypher.jobs.serve;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.flinkcypher.jobs.kafka.ChildJvm;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Uses the console in a headless Chromium, which must be on the path with its {@code chromedriver}. */
class ConsoleTest extends BankScene {
    private ChromeDriver browser;

    private static Optional<File> program(String... names) {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .flatMap(folder -> Arrays.stream(names).map(name -> new File(folder, name)))
                .filter(File::canExecute)
                .findFirst();
    }

    @BeforeEach
    void open(@TempDir Path profile) {
        Optional<File> chromium = program("chromium", "chromium-browser", "google-chrome");
        Optional<File> driver = program("chromedriver");
        if (chromium.isEmpty() || driver.isEmpty()) {
            System.err.println(
                    "The console's test is skipped, since chromium and chromedriver are not both on the path.");
            Assumptions.abort("There is no browser");
        }
        ChromeOptions options = new ChromeOptions()
                .setBinary(chromium.get())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--window-size=1300,800",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--user-data-dir=" + profile);
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(driver.get())
                        .build(),
                options);
        browser.get(client.address().toString());
    }

    @AfterEach
    void close() {
        if (browser != null) {
            browser.quit();
        }
    }

    private WebElement find(String selector) {
        return browser.findElement(By.cssSelector(selector));
    }

    private void awaitText(String selector, String... parts) {
        ChildJvm.await()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(find(selector).getText()).contains(parts));
    }

    private void type(String query, String button) {
        find("#text").clear();
        find("#text").sendKeys(query);
        find(button).click();
    }

    @Test
    void aUserAsksKeepsAndTracesAQuery() {
        awaitText("#schema", "Account", "opened", "PAID");
        type("MATCH (a)\nRETURN nobody", "#run");
        awaitText("#problem", "Line 2, column 8");
        assertThat(find("#painted .wrong").getText()).isEqualTo("nobody");

        type("MATCH (a {id: 3}) RETURN a.name AS name, a.limit AS `<i>limit`, a", "#run");
        awaitText("#table", "<b>Cy</b>", "<i>limit", "12345678901234567890.12");
        assertThat(browser.findElements(By.cssSelector("#table b, #table i"))).isEmpty();

        find("[data-view=picture]").click();
        awaitText("#picture", "1 node, 0 relationships");
        // The drawing centres its one node with the caption below it.
        new Actions(browser)
                .moveToElement(find("#picture"), 0, -8)
                .click()
                .moveByOffset(-300, -100)
                .perform();
        awaitText("#picture", "2 nodes, 1 relationship");

        find("[data-view=table]").click();
        find("#name").sendKeys("totals");
        type(TOTALS + " ORDER BY total DESC", "#keep");
        awaitText("#table tbody", "Ada 100 why\nBo 30");
        awaitText("#queries", "totals", "current", "2 rows", "changes/s", "lag");
        bank.change("3,2,1,500,insert");
        awaitText("#table tbody", "Bo 530 why\nAda 100");

        find("#table tbody button").click();
        awaitText("#why", "3 nodes, 2 relationships");
        find("[data-view=plan]").click();
        ChildJvm.await()
                .untilAsserted(
                        () -> assertThat(find("#plan").getText()).containsPattern("[1-9]\\d* rows .* Aggregate"));

        find("#drop").click();
        browser.switchTo().alert().accept();
        awaitText("#queries", "None yet");
        assertThat(browser.manage().logs().get(LogType.BROWSER).getAll())
                .extracting(LogEntry::getMessage)
                .allMatch(message -> message.contains("status of 40"));
    }
}
