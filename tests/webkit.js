// Playwright drives only its own build of WebKit, so the installed WebKitGTK goes through WebDriver.
import { spawn } from "node:child_process";
import { Builder } from "selenium-webdriver";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";

/** Gives `use` a WebDriver session, on a display of its own. */
export async function inWebKit(use) {
  const port = await findFreePort("127.0.0.1");
  const server = `http://127.0.0.1:${port}`;
  // In a group of its own, so that the display and the browser end with it.
  const service = spawn("xvfb-run", ["--auto-servernum", "--server-args=-screen 0 1440x900x24", "WebKitWebDriver", `--port=${port}`], { detached: true, stdio: "ignore" });
  try {
    await waitForServer(server, 30_000);
    const driver = await new Builder().usingServer(server).withCapabilities({ browserName: "MiniBrowser" }).build();
    await driver.manage().window().setRect({ width: 1280, height: 800 });
    await use(driver).finally(() => driver.quit());
  } finally {
    process.kill(-service.pid);
  }
}
