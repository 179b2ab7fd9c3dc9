// One listing's machine on the page, with the controls that all machines share.

import { calculator } from "./calculator.js";
import { computer } from "./computer.js";
import { button, byId, checkbox, element } from "./dom.js";
import { Speaker } from "./speaker.js";

const PAPER_LINES = 2000;
const FOLLOW_MILLISECONDS = 400;
const speaker = new Speaker();

// What a listing keeps in this browser. Without storage it lasts as long as the page.
function keptFor({ language, name }) {
  const prefix = `transpile ${location.pathname} ${language} ${name}`;
  const here = new Map();
  return {
    get(what) {
      try {
        return here.has(what) ? here.get(what) : localStorage.getItem(`${prefix} ${what}`);
      } catch {
        return null;
      }
    },
    set(what, text) {
      here.set(what, text);
      try {
        if (text === null) localStorage.removeItem(`${prefix} ${what}`);
        else localStorage.setItem(`${prefix} ${what}`, text);
        return true;
      } catch {
        return false;
      }
    },
  };
}

// Lights the place at once, but scrolls to it only now and then.
function follower(showRunning) {
  let latest, timer;
  return (place) => {
    showRunning((latest = place), false);
    timer ??= setTimeout(() => {
      timer = null;
      showRunning(latest, byId("follow").checked);
    }, FOLLOW_MILLISECONDS);
  };
}

// `playbill.module` is the text to run. Gives a function that takes the machine away.
export function play(python, playbill, showRunning) {
  const { face, language, module, lines } = playbill;
  const kept = keptFor(playbill);
  const switches = JSON.parse(kept.get("switches") ?? "{}");
  let fast = false;

  function send(event) {
    if (["down", "up", "line"].includes(event.kind)) speaker.wake();
    if (event.kind === "break") speaker.hush();
    python.send(event);
  }

  // After a control, the keys go to the machine again, unless keys worked the control.
  function afterControl() {
    speaker.wake();
    if (!root.querySelector(":focus-visible")) outside.focus({ preventScroll: true });
  }

  const stop = button(face.has_screen ? "Break" : "Stop", () => send({ kind: "break" }));
  const again = face.has_screen && button("Restart", start);
  const [forgetting, question] = face.has_screen
    ? ["Clear tape", "Clear all that this program has saved?"]
    : ["Clear memory", "Clear all that this calculator remembers?"];
  const forget = button(forgetting, () => {
    if (!confirm(question)) return;
    kept.set("memory", null);
    start();
  });
  const ownSwitches = element("span", { className: "switches" });
  const controls = element("div", { className: "toolbar controls", onclick: afterControl }, stop, again, forget,
    face.has_pace && checkbox("Fast", fast, (on) => send({ kind: "pace", fast: (fast = on) })),
    face.has_pace && checkbox("Sound", speaker.on, (on) => ((speaker.on = on), speaker.hush())),
    ownSwitches,
  );
  const report = element("p", { className: "report", role: "status" });
  const hint = element("p", { className: "hint" }, face.hint);
  const roll = element("pre", { tabIndex: 0, role: "log" });
  const paper = element("section", { className: "paper", hidden: true }, element("h2", {}, "Printer"), roll);
  const parts = { report, controls, hint, paper };
  const { root, outside, shows } = (face.has_screen ? computer : calculator)(playbill, send, parts);

  function switchBox([name, { help, on }]) {
    const label = name.replace(/^-*(.)/, (_, first) => first.toUpperCase()).replaceAll("-", " ");
    return checkbox(label, on, (now) => {
      switches[name] = now;
      kept.set("switches", JSON.stringify(switches));
      start();
    }, help);
  }

  const showsOfAll = {
    status: (text) => (report.textContent = text),
    running: (is) => (root.dataset.running = is),
    place: follower(showRunning),
    notes: (notes) => speaker.play(notes),
    samples: (samples) => speaker.stream(...samples),
    switches(all) {
      if (!ownSwitches.firstChild) ownSwitches.append(...Object.entries(all).map(switchBox));
    },
    memory(text) {
      forget.hidden = false;
      if (!kept.set("memory", text)) report.textContent = "This browser will not keep what is saved.";
    },
    paper(printed) {
      paper.hidden = false;
      roll.append(...printed.map((line) => `${line}\n`));
      while (roll.childNodes.length > PAPER_LINES) roll.firstChild.remove();
      roll.scrollTop = roll.scrollHeight;
    },
    failure(text) {
      report.textContent = `A fault of transpile's own has ended play.\n${text}`;
      root.dataset.running = false;
    },
  };

  function start() {
    speaker.hush();
    report.textContent = "";
    forget.hidden = face.has_screen && kept.get("memory") === null;
    delete root.dataset.running;
    const request = { request: "play", language, module, lines, fast, switches, memory: kept.get("memory") };
    python.request(request, (message) => {
      for (const [name, value] of Object.entries(message)) {
        shows[name]?.(value);
        showsOfAll[name]?.(value);
      }
    });
  }

  byId("player").replaceChildren(root);
  outside.focus({ preventScroll: true });
  start();
  return () => {
    speaker.hush();
    root.remove();
  };
}
