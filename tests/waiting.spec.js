// What a player shows while its run does not come.
import { expect, test } from "./host.js";

test("a scenario that runs for long shows its progress beside the fallback, and can be cancelled", async ({ host }) => {
  await host.open('<stopsign-player scenario="nodes 1 2 3 4 5 6 7 8 9&#10;chaos 5h"><p>Fallback</p></stopsign-player>');
  await expect(host.player.getByRole("progressbar", { name: "Running…" })).toBeVisible();
  await host.press("Cancel");
  await expect(host.player.getByText("Cancelled.")).toBeVisible();
  await expect(host.player.getByText("Fallback")).toBeVisible();
});

test("a wasm that is answered with a web page is named in the player's place", async ({ host, page }) => {
  await page.route("**/*.wasm", (route) => route.fulfill({ contentType: "text/html", body: "<!doctype html>" }));
  await host.open('<stopsign-player src="story.scenario"></stopsign-player>');
  await expect(host.player.getByText(/wasm cannot be loaded: the server answers with a web page/)).toBeVisible();
});
