import { defineConfig } from "@playwright/test";

const port = Number(process.env.PORT ?? 8741);

export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  reporter: "list",
  // The repository's root is served, so that the site is tested from a sub-path.
  webServer: {
    command: `sirv . --dev --quiet --host 127.0.0.1 --port ${port}`,
    url: `http://127.0.0.1:${port}/dist/`,
  },
  use: {
    baseURL: `http://127.0.0.1:${port}/dist/`,
    viewport: { width: 1440, height: 900 },
    launchOptions: {
      executablePath: process.env.CHROMIUM,
      args: ["--disable-background-networking", "--disable-component-update"],
    },
  },
});
