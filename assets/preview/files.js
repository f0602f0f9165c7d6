// Which file is open, the list of a folder's files, and new ones. The address holds the choice.

import { question } from "./dialogs.js";
import { $, ListBox, cut, make, matches, setText } from "./dom.js";
import { ask, emit, known, on, open, refresh, wanted } from "./link.js";
import { keep, kept } from "./memory.js";
import { setEditing } from "./mode.js";
import { select } from "./selection.js";

/** Stands for the mod on a server, in the place of a file's name. */
export const PLAY = ":play";

const list = new ListBox($("files"), { choose: chooseFile });

function show(file) {
  list.mark(file);
  select();
  open(file);
}

export function chooseFile(file) {
  if (file !== wanted.file) history.pushState(null, "", `#${new URLSearchParams({ file })}`);
  show(file);
}

const matching = () => known.place?.files.filter((file) => matches(file, $("file-filter"))) ?? [];

export function turnFile(direction) {
  const files = matching();
  if (files.length) chooseFile(files.at((files.indexOf(wanted.file) + direction) % files.length));
}

export function chooseForm(take) {
  wanted.take = take;
  select();
  refresh();
}

function showList() {
  list.fill(matching(), (file) => {
    const [, name, kind] = file.match(/^(.*)\.(\w+)$/s);
    return [cut(name, "text"), kind !== "formspec" && make("span", "badge", kind)];
  });
  $("no-files").hidden = matching().length > 0;
}

async function newForm() {
  const act = async (name, starter) => chooseFile(await ask("new", { name, starter }));
  const names = ["form", ...Array.from({ length: 99 }, (_, index) => `form${index + 2}`)];
  const name = names.find((each) => ![known.place?.file, ...(known.place?.files ?? [])].includes(`${each}.formspec`));
  if (!(await question({ title: "New form", button: "Create", name, ending: ".formspec", starters: true, act }))) return;
  setEditing(true);
  $("stage").focus();
}

on("place", ({ root, file, files }) => {
  const name = file === PLAY ? `Playing ${root}` : file;
  wanted.file ||= file;
  $("folder").hidden = $("fold-files").hidden = !files.length;
  $("title").replaceChildren(cut(files.length && file !== PLAY ? `${root} / ${name}` : name));
  $("nothing").hidden = true;
  document.title = `${name} · formspec-anim`;
  showList();
  list.mark(wanted.file);
});

on("form", ({ takes, take, titles }) => {
  $("take").hidden = takes < 2;
  $("take").replaceChildren(...titles.map((title, index) => new Option(title || `Form ${index + 1}`, index)));
  $("take").value = take;
});

// The address may be that of an earlier preview on the same port.
on("unlisted", () => {
  if (wanted.file) {
    history.replaceState(null, "", location.pathname);
    return show("");
  }
  setText($("title"), "No forms yet");
  setText($("nothing-text"), "This folder has no forms yet.");
  emit("shown", (known.shown = false));
  $("nothing").hidden = $("first-form").hidden = false;
});

const fileInAddress = () => new URLSearchParams(location.hash.slice(1)).get("file") ?? "";
wanted.file = fileInAddress();
addEventListener("hashchange", () => show(fileInAddress()));
addEventListener("pagehide", () => keep("take", wanted.take));
kept($("file-filter")).oninput = showList;
$("file-filter").onkeydown = (event) => {
  if (!["Enter", "ArrowDown"].includes(event.key) || !matching().length) return;
  event.preventDefault();
  chooseFile(matching()[0]);
  $("files").focus();
};
$("take").onchange = () => chooseForm(+$("take").value);
$("new").onclick = $("first-form").onclick = newForm;
