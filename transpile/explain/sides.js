"use strict";

// The part of each row that lies in the range. Browsers would drop the blank ones.
function textOfRows(pane, range) {
  const rows = [...pane.querySelectorAll(".text")];
  return rows.filter((row) => range.intersectsNode(row)).map((row) => {
    const part = new Range();
    part.selectNodeContents(row);
    if (row.contains(range.startContainer)) part.setStart(range.startContainer, range.startOffset);
    if (row.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
    return part.toString();
  }).join("\n");
}

// A selection that strays out of the pane in which it began is copied up to its edge.
document.addEventListener("copy", (event) => {
  const selection = getSelection();
  const anchor = selection.anchorNode;
  const pane = (anchor?.closest ? anchor : anchor?.parentElement)?.closest(".pane");
  if (!pane || selection.isCollapsed || event.target.closest?.("input, textarea")) return;
  // Firefox cuts a selection into ranges around the line numbers.
  const range = selection.getRangeAt(0).cloneRange();
  const last = selection.getRangeAt(selection.rangeCount - 1);
  range.setEnd(last.endContainer, last.endOffset);
  event.clipboardData.setData("text/plain", textOfRows(pane, range));
  event.preventDefault();
});

// Copies for a button, which then says how that went.
async function copyFor(button, text) {
  const label = (button.dataset.label ??= button.textContent);
  let copied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Over plain HTTP there is only the older way.
    const holder = document.createElement("textarea");
    holder.value = text;
    button.after(holder);
    holder.select();
    copied = document.execCommand("copy");
    holder.remove();
    button.focus();
  }
  button.textContent = copied ? "Copied" : "Not copied";
  setTimeout(() => (button.textContent = label), 1500);
}

document.addEventListener("click", ({ target }) => {
  if (!target.matches(".side .copy")) return;
  const rows = target.closest(".side").querySelectorAll(".text");
  copyFor(target, [...rows].map((row) => `${row.textContent}\n`).join(""));
});

// Makes each side light up the other. Gives a function that shows the running place.
function linkSides(root) {
  const panes = [...root.querySelectorAll(".pane")];
  const [listing, python] = panes;
  const statusLine = root.querySelector("#status");
  const steps = [...listing.querySelectorAll(".item")].sort(
    (a, b) => a.dataset.rank - b.dataset.rank,
  );
  const lines = [...python.querySelectorAll(".item")];
  const itemsOf = new Map([[listing, steps], [python, lines]]);
  const stepAt = new Map(steps.map((step) => [step.dataset.position, step]));
  const lineAt = new Map(lines.map((line) => [line.id.replace("code-", ""), line]));

  const partners = new Map([...steps, ...lines].map((item) => [item, []]));
  for (const step of steps) {
    for (const line of step.dataset.code.split(" ").map((number) => lineAt.get(number))) {
      if (!line) continue;
      partners.get(step).push(line);
      partners.get(line).push(step);
    }
  }

  const paneOf = (item) => item.closest(".pane");
  const isUnreachable = (item) => item.classList.contains("unreachable");

  // A jump or a label has no Python of its own, and `else:` has no step.
  function partnersOfNeighbours(item) {
    const items = itemsOf.get(paneOf(item));
    const at = items.indexOf(item);
    const hasPartners = (other) => partners.get(other).length > 0;
    const before = items.slice(0, at).findLast(hasPartners);
    const after = items.slice(at + 1).find(hasPartners);
    return [after, before].filter(Boolean).flatMap((other) => partners.get(other));
  }

  function describe(item) {
    const names = partners.get(item).map((partner) => partner.dataset.name);
    if (names.length > 0) {
      const noun = names[0].replace(/ \S+$/, names.length > 1 ? "s" : "");
      return `${noun} ${names.map((name) => name.split(" ").pop()).join(", ")}`;
    }
    if (isUnreachable(item)) return "unreachable, so it has no Python";
    return paneOf(item) === listing
      ? "no Python of its own; that of its neighbours is marked"
      : "no step of its own; those of its neighbours are marked";
  }

  // The part of a pane that is in the window, unless that is too little to be of use.
  function frameOf(pane) {
    const own = { top: pane.getBoundingClientRect().top + pane.clientTop, height: pane.clientHeight };
    const top = Math.max(own.top, 0);
    const height = Math.min(own.top + own.height, innerHeight) - top;
    return height > own.height / 4 ? { top, height } : own;
  }

  // Shows as many of the items as fit, the first among them. It scrolls the pane
  // alone: scrollIntoView would move the page under the pointer.
  function reveal(items) {
    if (items.length === 0) return;
    const pane = paneOf(items[0]);
    const frame = frameOf(pane);
    const boxes = items.map((item) => item.getBoundingClientRect());
    let { top, bottom } = boxes[0];
    for (const box of boxes) {
      const wider = [Math.min(top, box.top), Math.max(bottom, box.bottom)];
      if (wider[1] - wider[0] <= frame.height) [top, bottom] = wider;
    }
    if (top >= frame.top && bottom <= frame.top + frame.height) return;
    pane.scrollTop += top - frame.top - Math.max(0, frame.height - (bottom - top)) / 3;
  }

  let shown = null;
  let pinned = null;

  function light(item) {
    if (item === shown) return;
    shown = item;
    for (const old of root.querySelectorAll(".lit, .near")) old.classList.remove("lit", "near");
    statusLine.textContent = item ? `${item.dataset.name}: ${describe(item)}` : "";
    if (!item) return;
    const own = partners.get(item);
    const others = own.length > 0 || isUnreachable(item) ? own : partnersOfNeighbours(item);
    item.classList.add("lit");
    for (const other of others) other.classList.add(own.length > 0 ? "lit" : "near");
    reveal(others);
  }

  // What was clicked, or reached by keys, stays lit wherever the pointer goes.
  function pin(item) {
    pinned?.classList.remove("pinned");
    pinned?.removeAttribute("aria-selected");
    pinned = item;
    pinned?.classList.add("pinned");
    pinned?.setAttribute("aria-selected", "true");
    light(item);
  }

  // Each pane is one stop for the Tab key, at the item last visited.
  function makeTabStop(item) {
    paneOf(item).querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
    item.tabIndex = 0;
  }

  function destination(item, key) {
    const items = itemsOf.get(paneOf(item));
    const across = () => partners.get(item)[0] ?? partnersOfNeighbours(item)[0];
    switch (key) {
      case "ArrowDown": return items[items.indexOf(item) + 1] ?? item;
      case "ArrowUp": return items[items.indexOf(item) - 1] ?? item;
      case "Home": return items[0];
      case "End": return items.at(-1);
      case "ArrowRight": return paneOf(item) === listing ? across() : null;
      case "ArrowLeft": return paneOf(item) === python ? across() : null;
      default: return null;
    }
  }

  for (const pane of panes) {
    let pinnedBefore = null;
    if (itemsOf.get(pane).length > 0) makeTabStop(itemsOf.get(pane)[0]);
    // Unlike mouseover, this stays quiet when the keys scroll rows under a resting pointer.
    pane.addEventListener("mousemove", ({ target }) => light(pinned ?? target.closest(".item")));
    pane.addEventListener("mouseleave", () => light(pinned));
    pane.addEventListener("mousedown", () => (pinnedBefore = pinned));
    pane.addEventListener("click", ({ target }) => {
      const item = target.closest(".item");
      if (getSelection().isCollapsed) pin(item === pinnedBefore ? null : item);
    });
    pane.addEventListener("focusin", ({ target }) => {
      if (!partners.has(target)) return;
      makeTabStop(target);
      pin(target);
    });
    pane.addEventListener("keydown", (event) => {
      if (!partners.has(event.target) || event.altKey) return;
      if (event.ctrlKey || event.metaKey) {
        if (event.key !== "a") return;
        event.preventDefault();
        getSelection().selectAllChildren(pane);
      } else if (event.key === "Escape") {
        pin(null);
      } else if (destination(event.target, event.key)) {
        event.preventDefault();
        destination(event.target, event.key).focus();
      }
    });
  }

  reveal(steps.slice(0, 1));

  return function showRunning({ line, position, rank }, follow) {
    const step = position ? stepAt.get(position.join()) : steps[rank];
    const code = lineAt.get(String(line));
    const left = step ? [step] : partners.get(code) ?? [];
    const right = code ? [code] : partners.get(step) ?? [];
    for (const old of root.querySelectorAll(".running")) old.classList.remove("running");
    for (const item of [...left, ...right]) item.classList.add("running");
    if (follow && !shown) [left, right].forEach(reveal);
  };
}
