// The workbench: compiles what is pasted or dropped.

import { byId, element } from "./dom.js";
import { play } from "./player.js";
import { Python } from "./python.js";

const python = new Python(["transpile.zip", "libraries.zip"]);
const source = byId("source");
const largest = Number(byId("bench").dataset.largest);

let file = null; // Until its text is edited.
let textName = "";
let answer = null;
let showRunning = () => {};
let stopPlaying = () => {};

const say = (text) => (byId("outcome").textContent = text);

function base64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(new Blob([blob]));
  });
}

function numberLines() {
  const count = source.value.split("\n").length;
  byId("gutter").textContent = Array.from({ length: count }, (_, n) => n + 1).join("\n");
}

function goTo({ line, column }) {
  const lines = source.value.split("\n");
  const before = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  const at = before + [...(lines[line - 1] ?? "")].slice(0, column - 1).join("").length;
  source.focus();
  source.setSelectionRange(at, at + 1);
  scrollToLine(line);
}

function scrollToLine(line) {
  source.scrollTop = (line - 4) * parseFloat(getComputedStyle(source).lineHeight);
}

function showDiagnostics(diagnostics) {
  byId("diagnostics").replaceChildren(...diagnostics.map((each) => {
    const [heading, ...quote] = each.text.split("\n");
    const properties = { type: "button", className: each.severity, onclick: () => goTo(each) };
    return element("li", {}, element("button", properties, element("b", {}, heading), quote.join("\n")));
  }));
  const placed = diagnostics.filter((each) => each.text.includes("\n"));
  byId("marks").replaceChildren(...placed.map(({ severity, line }) =>
    element("div", { className: severity, style: `top: ${100 * (line - 1)}%` })));
  if (placed[0]?.severity === "error") scrollToLine(placed[0].line);
}

function showFiles(files) {
  for (const old of byId("downloads").children) URL.revokeObjectURL(old.href);
  byId("copy").hidden = files.length === 0;
  byId("downloads").replaceChildren(...files.map(([download, text]) => {
    const href = URL.createObjectURL(new Blob([text], { type: "text/x-python" }));
    return element("a", { className: "button", href, download }, `Download ${download}`);
  }));
}

// The choice is there only for a text that leaves its escapes open.
function offerEscapes(tools) {
  byId("escaping").hidden = tools.length === 0;
  byId("escapes").replaceChildren(new Option("Choose", ""), ...tools.map((tool) => new Option(tool)));
}

function clearResult() {
  stopPlaying();
  showDiagnostics([]);
  byId("result").replaceChildren();
  for (const id of ["playing", "actions", "following"]) byId(id).hidden = true;
}

function showAnswer(message) {
  answer = message;
  if (answer.failure) {
    showDiagnostics([{ severity: "error", line: 1, column: 1, text: answer.failure }]);
    byId("marks").replaceChildren();
    return say("A fault of transpile's own has stopped the compiler.");
  }
  if (file) {
    source.value = answer.text ?? "";
    textName = answer.name ?? (answer.text === null ? "" : file.name);
    numberLines();
  }
  byId("choice").hidden = answer.listings.length < 2;
  byId("chosen").replaceChildren(...answer.listings.map((label, n) => new Option(`${n + 1}: ${label}`)));
  byId("chosen").selectedIndex = answer.chosen;
  if (answer.escapes) offerEscapes(answer.escapes);
  showDiagnostics(answer.diagnostics);
  showFiles(answer.files ?? []);
  // The worker's templates have escaped all of the listing's text.
  byId("result").innerHTML = answer.html ?? "";
  byId("actions").hidden = !answer.playbill;
  showRunning = byId("listing") ? linkSides(byId("result")) : () => {};
  say(answer.html ? `Compiled for the ${answer.playbill.title}.` : "Not compiled.");
}

async function compile(listing = 0) {
  const content = file ?? new Blob([source.value]);
  if (!file && !source.value.trim()) return say("There is nothing to compile yet.");
  if (content.size > largest) {
    file = null;
    return say(`That is larger than the limit of ${largest / 2 ** 20} MiB.`);
  }
  const data = await base64(content).catch(() => null);
  if (data === null) {
    file = null;
    return say("That cannot be read as a file.");
  }
  clearResult();
  say("Compiling…");
  const [language, view, escapes] = ["language", "view", "escapes"].map((id) => byId(id).value);
  python.request({ request: "compile", name: file?.name ?? textName, data, language, view, escapes, listing }, showAnswer);
}

function open(chosen) {
  if (!chosen) return;
  file = chosen;
  offerEscapes([]);
  compile();
}

const compileAgain = () => compile(Math.max(byId("chosen").selectedIndex, 0));

byId("bench").onsubmit = (event) => {
  event.preventDefault();
  compileAgain();
};
byId("language").onchange = () => compile();
byId("view").onchange = byId("escapes").onchange = byId("chosen").onchange = compileAgain;
byId("open").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => {
  open(target.files[0]);
  target.value = "";
};
byId("copy").onclick = ({ target }) => copyFor(target, answer.files[0][1]);
byId("play").onclick = () => {
  stopPlaying();
  byId("playing").hidden = false;
  byId("following").hidden = !byId("listing");
  byId("notes").hidden = !answer.playbill.notes;
  document.querySelector(".notes").textContent = answer.playbill.notes;
  stopPlaying = play(python, answer.playbill, showRunning);
  byId("playing").scrollIntoView();
};

// Text that replaces all there was is a new listing, whatever file the old one was from.
let replacesAll = false;
source.onbeforeinput = () => (replacesAll = source.selectionEnd - source.selectionStart === source.value.length);
source.oninput = ({ inputType }) => {
  file = null;
  if (replacesAll) {
    textName = "";
    offerEscapes([]);
  }
  numberLines();
  byId("marks").replaceChildren();
  if (replacesAll && inputType === "insertFromPaste") compile();
};
source.onscroll = () => source.parentElement.style.setProperty("--scrolled", `${-source.scrollTop}px`);
source.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("bench").requestSubmit();
};

document.ondragover = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
};
document.ondragleave = () => document.body.classList.remove("dropping");
document.ondrop = (event) => {
  document.body.classList.remove("dropping");
  if (event.dataTransfer.files.length === 0) return;
  event.preventDefault();
  open(event.dataTransfer.files[0]);
};

numberLines();
