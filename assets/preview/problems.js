// The Problems tab: what `check` says, and apart from that what only this picture shows.

import { $, ListBox, icon, make, prose, setText } from "./dom.js";
import { chooseForm } from "./files.js";
import { reveal } from "./hand.js";
import { known, on } from "./link.js";
import { hint, select, selection } from "./selection.js";

function listIn(node) {
  const list = new ListBox(node, {
    choose(problem) {
      if (problem.take !== undefined) return chooseForm(problem.take);
      select(problem.element);
      list.mark(problem);
      reveal(problem.element);
    },
    hint: (problem) => hint(problem?.element),
  });
  on("selection", () => list.value?.element !== selection.picked && list.mark(null));
  return list;
}

const [problems, seen] = [listIn($("problems")), listIn($("seen"))];

function problemItem({ severity, code, message, help, file, line, column, take }) {
  const isOwn = code && known.place.file.endsWith(file) && file.endsWith(".formspec");
  const where = `${isOwn ? "" : `${file}:`}${line}:${column}`;
  const body = make(
    "div",
    "",
    make("p", "", ...prose(message)),
    take !== undefined && make("p", "hint", `In another form: ${known.form.titles[take] || take + 1}`),
    help && make("p", "hint", ...prose(help)),
    code && make("p", "hint mono place", make("span", "", code), make("span", "", where)),
  );
  return [icon(severity), body];
}

function showProblems() {
  const { diagnostics = [], seen: more = [], output = "" } = known.form ?? {};
  const all = [...(known.error ? [{ severity: "error", message: known.error }] : []), ...diagnostics];
  problems.fill(all, problemItem);
  seen.fill(more, problemItem);
  $("seen-title").hidden = !more.length;
  const severities = [...all, ...more].map((each) => each.severity);
  $("clean").hidden = severities.length > 0;
  $("count").hidden = !severities.length;
  $("count").className = `badge ${["error", "warning", "note"].find((each) => severities.includes(each))}`;
  setText($("count"), `${severities.length}`);
  $("printed").hidden = !output;
  setText($("output"), output);
}

on("form", showProblems);
on("error", showProblems);
