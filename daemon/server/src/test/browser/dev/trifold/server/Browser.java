package dev.trifold.server;

import static dev.trifold.server.Client.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;

/** Headless Chromium, asked about a page by CSS selectors. */
final class Browser implements AutoCloseable {
  private final ChromeDriver driver;

  Browser(Path profile) {
    var options = new ChromeOptions();
    options.setBinary(onPath("chromium", "chromium-browser", "google-chrome"));
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--user-data-dir=" + profile);
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    // With the driver named, Selenium downloads nothing.
    var service = new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver"));
    driver = new ChromeDriver(service.build(), options);
  }

  /** Loads the page anew, even if only the fragment differs. */
  void open(String url) {
    driver.get("about:blank");
    driver.get(url);
  }

  String url() {
    return String.valueOf(driver.getCurrentUrl());
  }

  void back() {
    driver.navigate().back();
  }

  void resize(int width, int height) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  WebElement find(String selector) {
    eventually(() -> assertThat(texts(selector)).as(selector).isNotEmpty());
    return driver.findElement(By.cssSelector(selector));
  }

  /** Types into whatever has the focus. */
  void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  void pointAt(String selector) {
    new Actions(driver).moveToElement(find(selector)).perform();
  }

  /** Clicks whatever is now where {@link #pointAt} left the pointer. */
  void click() {
    new Actions(driver).click().perform();
  }

  WebElement focused() {
    return driver.switchTo().activeElement();
  }

  /** Of what is displayed. Read in one step, since the page changes as it refreshes. */
  List<String> texts(String selector) {
    return strings(
        """
        return [...document.querySelectorAll(arguments[0])]
            .filter(e => e.checkVisibility()).map(e => e.textContent)""",
        selector);
  }

  void awaitTexts(String selector, String... expected) {
    eventually(() -> assertThat(texts(selector)).as(selector).containsExactly(expected));
  }

  /** Waits until just one element is displayed, and it contains all these parts. */
  void awaitOne(String selector, String... parts) {
    eventually(
        () -> assertThat(texts(selector)).as(selector).singleElement().asString().contains(parts));
  }

  boolean isOnScreen(String selector) {
    return (Boolean)
        run(
            """
            const box = document.querySelector(arguments[0]).getBoundingClientRect();
            return box.height > 0 && box.top > -1 && box.bottom < innerHeight + 1""",
            selector);
  }

  /** The texts of the elements that reach past the screen's edge or their own. */
  List<String> cutOff() {
    return strings(
        """
        return [...document.querySelectorAll('body *')]
            .filter(e => e.checkVisibility() && !e.closest('svg'))
            .filter(e => e.getBoundingClientRect().right > innerWidth
                || (e.clientWidth > 0 && e.scrollWidth > e.clientWidth + 1))
            .map(e => e.tagName + ' ' + e.textContent)""");
  }

  List<String> strings(String script, Object... arguments) {
    return ((List<?>) run(script, arguments)).stream().map(String::valueOf).toList();
  }

  Object run(String script, Object... arguments) {
    return driver.executeScript(script, arguments);
  }

  @Override
  public void close() {
    driver.quit();
  }

  private static File onPath(String... names) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .flatMap(directory -> Stream.of(names).map(name -> new File(directory, name)))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(() -> new AssertionError(names[0] + " is not on the PATH"));
  }
}
