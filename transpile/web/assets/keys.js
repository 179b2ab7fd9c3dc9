// A machine's keys, and the person's own keyboard.

import { element } from "./dom.js";

export function keyButton({ label, above = "", below = "", style = "", width = 1, shortcuts = [] }) {
  const small = (className, text) => element("span", { className, "aria-hidden": true }, text);
  const cap = element("span", { className: "cap" }, label, below && small("below", below));
  const title = [label, above, below].filter(Boolean).join(", ") + (shortcuts[0] ? `. Shortcut: ${shortcuts[0]}` : "");
  const key = element("button", { type: "button", className: `key ${style}`, title }, small("above", above), cap);
  key.style.setProperty("--width", width);
  return key;
}

// `wire` is given each key of the face with its button.
export function keypad(face, wire) {
  const rows = face.rows.map((row) => element("div", {}, ...row.map((key) => {
    const made = keyButton(key);
    made.tabIndex = -1;
    wire(key, made);
    return made;
  })));
  return element("div", { className: "keypad", role: "group", "aria-label": "Keys" }, ...rows);
}

// The machine's outside. It has the focus while the person plays, and is given as
// `onKey` each of their keys that is a character or a shortcut.
export function machineCase({ face, title }, onKey, ...parts) {
  const shortcuts = new Map(face.rows.flat().flatMap((key) => key.shortcuts.map((name) => [name, key.name])));
  const made = element("div", { className: "case", tabIndex: 0, role: "application", "aria-label": title }, ...parts);
  // A key that took the focus would take Enter and Space as well.
  made.addEventListener("mousedown", (event) => {
    event.preventDefault();
    made.focus({ preventScroll: true });
  });
  made.addEventListener("keydown", (event) => {
    const isCommand = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (isCommand || (event.target !== made && ["Enter", " "].includes(event.key))) return;
    const key = shortcuts.get(event.key === " " ? "Space" : event.key) ?? "";
    const text = [...event.key].length === 1 ? event.key : "";
    if (event.key === "Escape") onKey({ kind: "break" });
    else if (key || text) onKey({ kind: event.repeat ? "repeat" : "down", key, text, source: event.code || event.key });
    else return;
    event.preventDefault();
  });
  return made;
}
