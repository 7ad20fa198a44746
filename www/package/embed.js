// The page for an iframe: the run is in the address's fragment, and settings are in its query.
import "./stopsign.js";

// Not `src` or `app`: an address must not be able to make this page fetch or link to anything.
const SETTINGS = ["views", "step", "autoplay", "theme", "controls"];

const player = document.createElement("stopsign-player");
for (const [name, value] of new URLSearchParams(location.search)) {
  if (SETTINGS.includes(name)) player.setAttribute(name, value);
}
const follow = () => player.setAttribute("link", location.hash);
addEventListener("hashchange", follow);
follow();
// The frame may be too short, and the buttons must stay in sight.
const sheet = new CSSStyleSheet();
sheet.replaceSync("body { margin: 0 } stopsign-player::part(controls) { position: sticky; bottom: 0 }");
document.adoptedStyleSheets = [sheet];
document.body.append(player);
