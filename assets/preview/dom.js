// Building the page. Text only ever becomes text nodes, so a form cannot add markup.

export const $ = (id) => document.getElementById(id);

export function make(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("class", `icon ${name}`);
  svg.setAttribute("aria-hidden", "true");
  use.setAttribute("href", `icons.svg#${name}`);
  svg.append(use);
  return svg;
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export const isPressed = (button) => button.getAttribute("aria-pressed") === "true";
export const setPressed = (button, pressed) => button.setAttribute("aria-pressed", pressed);
export const plural = (count, word) => `${count} ${word}${count === 1 ? "" : "s"}`;
export const seconds = (milliseconds) => `${milliseconds / 1000} s`;
export const moreNote = (count) => `${count} more; filter to find them.`;

/** The way across and down that each arrow key points. */
export const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
export const isCommand = ({ ctrlKey, metaKey, altKey }) => metaKey || (ctrlKey && !altKey); // AltGr is Ctrl+Alt

/** Whether the text has each of the words that are typed into a filter. */
export function matches(text, filter) {
  return filter.value.toLowerCase().split(/\s+/).every((word) => text.toLowerCase().includes(word));
}

/** A name that keeps its end where there is no room for all of it. */
export function cut(name, className = "") {
  const letters = [...name];
  const halves = [letters.slice(0, -10), letters.slice(-10)].map((half) => make("span", "", half.join("")));
  return Object.assign(make("span", `cut ${className}`, ...halves), { title: name });
}

export const bytesOf = (base64) => Uint8ClampedArray.from(atob(base64), (char) => char.charCodeAt(0));

export function thumbnail(encoded) {
  const pixels = bytesOf(encoded);
  const canvas = make("canvas", "thumbnail");
  canvas.width = canvas.height = Math.sqrt(pixels.length / 4);
  canvas.getContext("2d").putImageData(new ImageData(pixels, canvas.width), 0, 0);
  return canvas;
}

/** Our messages put code between backticks. */
export function prose(text) {
  return text.split(/`([^`]*)`/).map((piece, index) => (index % 2 ? make("code", "", piece) : piece));
}

/** An element's source, with its type and its separators marked. */
export function highlighted(source) {
  const [, type, rest] = source.match(/^([^[]*)(.*)$/s);
  const pieces = rest.split(/((?<!\\)[[\];])/);
  const marked = pieces.map((piece, index) => (index % 2 ? make("span", "separator", piece) : piece));
  return [make("span", "type", type), ...marked];
}

let toastTimer;

export const sentence = (text) => text.replace(/^[a-z]+(?= )/, (word) => word[0].toUpperCase() + word.slice(1));

export function toast(text) {
  $("toast").replaceChildren(...prose(sentence(text)));
  $("toast").classList.add("shown");
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => $("toast").classList.remove("shown"), 2500 + 60 * text.length);
}

export function copy(text) {
  navigator.clipboard.writeText(text).then(
    () => toast("Copied"),
    () => toast("The browser does not allow copying here"),
  );
}

/** A list with one stop for Tab, in which the arrow keys choose. */
export class ListBox {
  #values = [];

  constructor(node, { choose, hint = () => {}, activate = choose, clickActivates = false }) {
    this.node = node;
    const valueAt = (event) => this.#values[[...node.children].indexOf(event.target.closest("li"))];
    node.addEventListener("click", (event) => {
      const value = valueAt(event);
      if (value === undefined) return;
      choose(value, event);
      if (clickActivates) activate(value);
    });
    node.addEventListener("pointerover", (event) => hint(valueAt(event)));
    node.addEventListener("pointerleave", () => hint(undefined));
    node.addEventListener("keydown", (event) => {
      const [at, last] = [this.#values.indexOf(this.value), this.#values.length - 1];
      const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: last }[event.key];
      if (to !== undefined && last >= 0) choose(this.#values[Math.min(Math.max(to, 0), last)], event);
      else if (event.key === "Enter" && at >= 0) activate(this.value);
      else return;
      event.preventDefault();
    });
  }

  fill(values, contentOf) {
    this.#values = values;
    const items = values.map((value, index) => {
      const item = make("li", "", ...contentOf(value));
      item.id = `${this.node.id}-${index}`;
      item.setAttribute("role", "option");
      return item;
    });
    this.node.replaceChildren(...items);
    this.mark(this.value, false, this.others);
  }

  mark(value, reveal = true, others = []) {
    Object.assign(this, { value, others });
    const itemOf = (each) => this.node.children[this.#values.indexOf(each)];
    const item = itemOf(value);
    for (const each of this.node.querySelectorAll("[aria-selected]")) each.removeAttribute("aria-selected");
    for (const each of [value, ...others]) itemOf(each)?.setAttribute("aria-selected", "true");
    this.node.setAttribute("aria-activedescendant", item?.id ?? "");
    if (reveal) item?.scrollIntoView({ block: "nearest" });
  }
}
