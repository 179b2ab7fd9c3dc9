// A machine with a screen, whose keys go down and up.

import { checkbox, element } from "./dom.js";
import { keypad, machineCase } from "./keys.js";

const SHIFTS = ["first-shift", "second-shift"];

function draw(canvas, { width, colours, palette }) {
  const numbers = atob(colours);
  const image = new ImageData(width, numbers.length / width);
  for (let n = 0; n < numbers.length; n++) {
    const colour = 3 * numbers.charCodeAt(n);
    for (let part = 0; part < 3; part++) image.data[4 * n + part] = palette[colour + part];
    image.data[4 * n + 3] = 255;
  }
  if (canvas.width !== width || canvas.height !== image.height) {
    Object.assign(canvas, { width, height: image.height });
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

// A shift key holds for the next key, since a thumb cannot hold it.
function screenKeyboard(face, send) {
  const shiftKeys = [];
  let shift = -1;
  function setShift(level) {
    shift = level;
    shiftKeys.forEach((key, own) => key.setAttribute("aria-pressed", own === level));
  }
  return keypad(face, (key, made) => {
    const level = SHIFTS.indexOf(key.style);
    const source = `screen ${key.name}`;
    function press() {
      if (level >= 0) return setShift(shift === level ? -1 : level);
      send({ kind: "down", key: key.shifted[shift] ?? key.name, source });
      made.classList.add("down");
      setShift(-1);
    }
    function release() {
      if (made.classList.contains("down")) send({ kind: "up", source });
      made.classList.remove("down");
    }
    if (level >= 0) shiftKeys[level] = made;
    made.onpointerdown = press;
    made.onpointerup = made.onpointercancel = made.onpointerleave = release;
    made.oncontextmenu = (event) => event.preventDefault();
    // A screen reader clicks without a pointer.
    made.onclick = ({ detail }) => detail === 0 && (press(), release());
  });
}

export function computer(playbill, send, { report, controls, hint, paper }) {
  const canvas = element("canvas", { role: "img", "aria-label": "The screen" });
  const text = element("pre");
  const keys = screenKeyboard(playbill.face, send);
  const outside = machineCase(playbill, send, canvas, keys);
  outside.onkeyup = (event) => send({ kind: "up", source: event.code || event.key });
  outside.onblur = () => send({ kind: "blur" });
  keys.hidden = !matchMedia("(pointer: coarse), (max-width: 48rem)").matches;
  controls.append(checkbox("Keys", !keys.hidden, (on) => (keys.hidden = !on)));
  const asText = element("details", { className: "screen-text" }, element("summary", {}, "The screen as text"), text);
  return {
    root: element("div", { className: "computer" }, outside, report, controls, hint, asText, paper),
    outside,
    shows: {
      pixels: (pixels) => draw(canvas, pixels),
      screen_text: (lines) => (text.textContent = lines),
    },
  };
}
