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

export function toast(text) {
  $("toast").replaceChildren(...prose(text));
  $("toast").classList.add("shown");
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => $("toast").classList.remove("shown"), 2000 + 40 * text.length);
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

  constructor(node, { choose, hint = () => {}, activate = choose }) {
    this.node = node;
    const valueAt = (event) => this.#values[[...node.children].indexOf(event.target.closest("li"))];
    node.addEventListener("click", (event) => {
      if (valueAt(event) !== undefined) choose(valueAt(event));
    });
    node.addEventListener("pointerover", (event) => hint(valueAt(event)));
    node.addEventListener("pointerleave", () => hint(undefined));
    node.addEventListener("keydown", (event) => {
      const [at, last] = [this.#values.indexOf(this.value), this.#values.length - 1];
      const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: last }[event.key];
      if (to !== undefined && last >= 0) choose(this.#values[Math.min(Math.max(to, 0), last)]);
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
    this.mark(this.value, false);
  }

  mark(value, reveal = true) {
    this.value = value;
    this.node.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    const item = this.node.children[this.#values.indexOf(value)];
    this.node.setAttribute("aria-activedescendant", item?.id ?? "");
    item?.setAttribute("aria-selected", "true");
    if (reveal) item?.scrollIntoView({ block: "nearest" });
  }
}
