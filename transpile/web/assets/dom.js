// A new element. Strings among its children become text, never markup.
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (/^(aria-|data-|role$)/.test(name)) made.setAttribute(name, value);
    else made[name] = value;
  }
  made.append(...children.filter(Boolean));
  return made;
}

export const byId = (id) => document.getElementById(id);

export const button = (label, onclick) =>
  element("button", { type: "button", className: "button", onclick }, label);

export function checkbox(label, checked, onChange, title = "") {
  const box = element("input", { type: "checkbox", checked, onchange: () => onChange(box.checked) });
  return element("label", { title }, box, ` ${label}`);
}
