// Which file is open, and the list of a folder's files. The address remembers the choice.

import { $, ListBox, make, setText } from "./dom.js";
import { known, on, open, refresh, wanted } from "./link.js";
import { select } from "./selection.js";

const list = new ListBox($("files"), { choose });

function choose(file) {
  history.replaceState(null, "", `#${new URLSearchParams({ file })}`);
  list.mark(file);
  select(null);
  open(file);
}

function matching() {
  const words = $("file-filter").value.toLowerCase();
  return known.place.files.filter((file) => file.toLowerCase().includes(words));
}

export function turnFile(direction) {
  const files = matching();
  if (files.length) choose(files.at((files.indexOf(wanted.file) + direction) % files.length));
}

function showList() {
  list.fill(matching(), (file) => {
    const [, folder = "", name, kind] = file.match(/^(.*\/)?(.*)\.(\w+)$/s);
    const text = make("span", "text", make("span", "hint", folder), name);
    text.title = file;
    return [text, kind !== "formspec" && make("span", "badge", kind)];
  });
}

on("place", ({ root, file, files }) => {
  wanted.file ||= file;
  $("folder").hidden = !files.length;
  $("title").replaceChildren(make("span", "hint", files.length && `${root} / `), file);
  document.title = `${file} · formspec-anim`;
  showList();
  list.mark(wanted.file);
});

on("form", ({ takes, take }) => {
  const option = (_, index) => new Option(`Form ${index + 1} of ${takes}`, index);
  $("take").hidden = takes < 2;
  $("take").replaceChildren(...Array.from({ length: takes }, option));
  $("take").value = take;
});

// The address may be that of an earlier preview on the same port.
on("unlisted", () => {
  if (!wanted.file) return setText($("title"), "No forms");
  history.replaceState(null, "", "/");
  open("");
});

const fileInAddress = () => new URLSearchParams(location.hash.slice(1)).get("file") ?? "";
wanted.file = fileInAddress();
addEventListener("hashchange", () => open(fileInAddress()));
$("file-filter").oninput = showList;
$("file-filter").onkeydown = (event) => {
  if (!["Enter", "ArrowDown"].includes(event.key) || !matching().length) return;
  event.preventDefault();
  choose(matching()[0]);
  $("files").focus();
};
$("take").onchange = () => {
  wanted.take = +$("take").value;
  refresh();
};
