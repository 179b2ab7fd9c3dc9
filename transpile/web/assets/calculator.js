// A machine with one line of display.

import { element } from "./dom.js";
import { keyButton, keypad, machineCase } from "./keys.js";

const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

// All the keys are one stop for Tab, and the arrow keys move among them.
function moveByArrows(keys) {
  const rows = [...keys.children].map((row) => [...row.children]);
  rows[0][0].tabIndex = 0;
  keys.onkeydown = (event) => {
    if (!MOVES[event.key]) return;
    event.preventDefault();
    const [down, across] = MOVES[event.key];
    const at = rows.findIndex((row) => row.includes(event.target));
    const row = rows[at + down] ?? rows[at];
    const next = row[Math.max(0, Math.min(rows[at].indexOf(event.target) + across, row.length - 1))];
    event.target.tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
  };
}

function tableRows(rows) {
  return rows.map(([name, value]) => element("tr", {},
    element("th", { scope: "row" }, name || (value ? "" : "None")),
    element("td", {}, value),
  ));
}

// The tables stay, with their focus and scrolling. Folding one hides a game's secrets.
function showTables(holder, tables) {
  for (const [title, rows] of Object.entries(tables)) {
    const made = holder.querySelector(`[data-table="${title}"]`) ?? holder.appendChild(
      element("details", { "data-table": title, open: true },
        element("summary", {}, element("h2", {}, title)),
        element("div", { className: "readout" }, element("table", { "aria-label": title })),
      ),
    );
    made.querySelector("table").replaceChildren(...tableRows(rows));
  }
}

function lineForm(example, send) {
  const input = element("input", {
    type: "text",
    placeholder: example,
    spellcheck: false,
    autocapitalize: "off",
    autocomplete: "off",
    "aria-label": "A line of actions, or help",
  });
  function onsubmit(event) {
    event.preventDefault();
    const text = input.value.trim();
    if (text) send({ kind: "line", text });
    input.value = "";
  }
  return element("section", {},
    element("h2", {}, "Or type actions, or help"),
    element("form", { className: "line", onsubmit }, input, element("button", { className: "button" }, "Do")),
  );
}

export function calculator(playbill, send, { report, controls, hint, paper }) {
  const { face } = playbill;
  const display = element("output", { className: "display", "aria-label": "Display" });
  const marks = element("span");
  const busy = element("span", { className: "busy", hidden: true }, "RUNNING");
  const lcd = element("div", { className: "lcd" }, display, element("div", { className: "annunciators" }, marks, busy));
  const menu = element("div", { className: "menu", role: "group", "aria-label": "The program's keys" });
  const keys = keypad(face, (key, made) => (made.onclick = () => send({ kind: "down", key: key.name })));
  moveByArrows(keys);
  const outside = machineCase(playbill, send, lcd, menu, keys);
  const tables = element("div", { className: "tables" });
  const form = face.example_line && lineForm(face.example_line, send);
  const readouts = element("div", { className: "readouts" }, form, controls, report, tables, paper, hint);
  const menuKey = ([text, label]) => Object.assign(keyButton({ label }), {
    title: text,
    onclick: () => send({ kind: "line", text }),
  });
  return {
    root: element("div", { className: "calculator" }, outside, readouts),
    outside,
    shows: {
      display(text) {
        display.textContent = text;
        display.style.setProperty("--characters", Math.max(text.length, 1));
      },
      marks: (names) => (marks.textContent = names.join("\u2003")),
      menu: (entries) => menu.replaceChildren(...entries.map(menuKey)),
      running: (is) => (busy.hidden = !is),
      tables: (all) => showTables(tables, all),
    },
  };
}
