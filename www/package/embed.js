// The page for an iframe: the run is in the address's fragment, and settings are in its query.
import "./stopsign.js";

const player = document.createElement("stopsign-player");
const { settings } = /** @type {typeof import("./player.js").StopsignPlayer} */ (player.constructor);
const query = new URLSearchParams(location.search);
// It fills the frame, whatever height that has. The full controls are too tall for that, and scroll.
if (query.get("controls")?.toLowerCase() !== "full") player.setAttribute("fit", "");
// No source and no `app`: an address must not be able to make this page fetch or link to anything.
for (const [name, value] of query) {
  if (settings.includes(name)) player.setAttribute(name, value);
}
const follow = () => player.setAttribute("link", location.hash);
addEventListener("hashchange", follow);
follow();

const squat = matchMedia("(height < 500px) and (width >= 540px)");
const arrange = () => query.has("layout") || player.setAttribute("layout", squat.matches ? "side-by-side" : "stacked");
squat.addEventListener("change", arrange);
arrange();

const sheet = new CSSStyleSheet();
sheet.replaceSync("body { margin: 0 } stopsign-player[fit] { height: 100vh } stopsign-player[fit]::part(controls) { position: sticky; bottom: -12px }");
document.adoptedStyleSheets = [sheet];
document.body.append(player);
