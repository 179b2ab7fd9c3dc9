// A listing's page.

import { byId } from "./dom.js";
import { play } from "./player.js";
import { Python } from "./python.js";

const python = new Python(["transpile.zip"]);
const playbill = JSON.parse(byId("playbill").textContent);
const showRunning = linkSides(document.querySelector(".sides"));
const response = await fetch(byId("module").href);
if (response.ok) play(python, { ...playbill, module: await response.text() }, showRunning);
else byId("player").textContent = `The module is missing: ${response.url} gave ${response.status}.`;
