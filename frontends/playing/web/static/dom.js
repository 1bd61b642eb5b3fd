// Builds elements. Strings always become text; only `drawn` takes markup, which the server's drawing has escaped.

export const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.entries(value).forEach((entry) => element.style.setProperty(...entry));
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) =>
  children.flat(Infinity).filter((child) => child !== false && child != null && child !== "");

export const html = (name, attributes = {}, ...children) => filled(document.createElement(name), attributes, children);

export const svg = (name, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

export const fill = (element, ...children) => element.replaceChildren(...present(children));

export function drawn(markup) {
  const group = svg("g");
  group.innerHTML = markup;
  return group;
}

export const picture = (markup, size = 50) =>
  svg(
    "svg",
    { viewBox: `${-size / 2} ${-size / 2} ${size} ${size}`, class: "picture", "aria-hidden": "true" },
    drawn(markup),
  );

export const button = (words, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, words);

export const spaced = (name) => name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").replaceAll("_", " ");

export const sentence = (name) => spaced(name).replace(/^./u, (first) => first.toUpperCase());

export function spoken(value) {
  if (Array.isArray(value)) return value.map(spoken).join(", ") || "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  return String(value ?? "none");
}

export const listed = (names) => new Intl.ListFormat("en").format(names.map(spaced));

export function grouped(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(key(item))) groups.set(key(item), []);
    groups.get(key(item)).push(item);
  }
  return groups;
}

let toastTimer;

export function toast(words) {
  const element = byId("toast");
  element.textContent = words;
  element.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.hidden = true), 3000 + 50 * words.length);
}

export function download(name, content, type = "application/octet-stream") {
  const href = URL.createObjectURL(new Blob([content], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
