// The played world: who plays, what stands there, and what the player has done.

import { choose, question } from "./dialogs.js";
import { $, ListBox, cut, make, matches, prose, setText, toast } from "./dom.js";
import { ask, known, on } from "./link.js";
import { act, doThing, rowButton } from "./play.js";

const present = new ListBox($("present"), {
  choose: (thing) => present.mark(thing),
  activate: (thing) => doThing(thing),
  clickActivates: true,
});

function presentItem(thing) {
  const { kind, name, at, about } = thing;
  const title = make("p", "row", cut(name), make("span", "hint mono at", at.join(",")));
  return [
    make("div", "", title, about && make("p", "hint text", about)),
    rowButton("Punch", "Left-click it (P)", () => doThing(thing, "punch")),
    kind === "node" && rowButton("Dig", "Dig it (D)", () => doThing(thing, "dig")),
  ];
}

function fill(select, options, value) {
  if (`${[...select.options].map((each) => each.text)}` !== `${options.map(([text]) => text)}`) {
    select.replaceChildren(...options.map(([text, each]) => new Option(text, each)));
  }
  select.value = value;
}

let listed = "";

/** Only some games have this privilege. */
function showCreative() {
  const creative = known.world.privileges?.find(({ name }) => name === "creative");
  [$("creative-label").hidden, $("creative").checked] = [!creative, !!creative?.held];
}

on("world", ({ player, players = [], owner = "", hotbar = [], wielded, present: things = [], steps = [], count = 0 }) => {
  showCreative();
  fill($("player"), players.map(([name, hasLeft]) => [hasLeft ? `${name} (left)` : name, name]), player);
  fill($("owner"), [["Not protected", ""], ...players.map(([name]) => [`Protected for ${name}`, name])], owner);
  fill($("wield"), hotbar.map((item, index) => [`${index + 1}: ${item || "empty hand"}`, index + 1]), wielded);
  if (listed !== (listed = JSON.stringify(things))) present.fill(things, presentItem);
  $("present-title").hidden = !things.length;
  $("steps").replaceChildren(...steps.map((step) => make("li", "", step)));
  $("steps").scrollTop = $("steps").scrollHeight;
  setText($("show-steps"), count ? `Steps (${count})` : "Steps");
  $("take-back").disabled = $("save-story").disabled = !count;
});

function entryFor({ kind, text, fields }) {
  const pairs = Object.entries(fields ?? {}).map(([name, value]) =>
    make("p", "", make("span", "type", name), ` = ${JSON.stringify(value)}`),
  );
  return make("li", kind, make("p", ["sent", "moved"].includes(kind) ? "hint" : "", ...prose(text)), ...pairs);
}

on("log", (log) => {
  $("sent").replaceChildren(...log.map(entryFor));
  $("sent").scrollTop = $("sent").scrollHeight;
});

for (const [button, shown] of [["show-sent", "sent"], ["show-steps", "steps"]]) {
  $(button).onclick = () => {
    for (const id of ["sent", "steps"]) {
      $(id).hidden = id !== shown;
      $(`show-${id}`).setAttribute("aria-pressed", id === shown);
    }
    $(shown).scrollTop = $(shown).scrollHeight;
  };
}

const step = (more) => act({ action: "do", ...more });
/** For a dialog, which stays open and says why if the step fails. */
const tryStep = (more) => ask("play", { action: "do", ...more });

function join() {
  const taken = (known.world.players ?? []).map(([name]) => name);
  const name = ["bob", "carol", "dave", "erin"].find((each) => !taken.includes(each)) ?? "";
  const text = "You play on as them. With no privileges given, they get those of any new player.";
  const joined = (typed, privs) => tryStep({ kind: "join", name: typed.trim(), privs });
  return question({ title: "Another player joins", text, button: "Join", name, label: "Name", second: "Privileges", act: joined });
}

async function privileges() {
  const all = known.world.privileges ?? [];
  const row = ({ name, about, held }) => [
    name,
    [make("span", "mono type", name), make("span", "text hint", about), held && make("span", "badge note", "has it")],
  ];
  const find = async (filter) => ({ rows: all.filter(({ name }) => matches(name, filter)).map(row) });
  const name = await choose(`Grant or revoke a privilege of ${known.world.player}`, find);
  if (name) await step({ kind: all.find((each) => each.name === name).held ? "revoke" : "grant", name });
}

function typeStep(title, text, name) {
  return question({ title, text, button: "Do it", name, label: "Step", act: (typed) => tryStep({ kind: "step", name: typed }) });
}

function lastFields() {
  const fields = known.log?.findLast((each) => each.fields && !each.fields.quit)?.fields ?? { name: "value" };
  return Object.entries(fields).map((pair) => JSON.stringify(pair.join("="))).join(" ");
}

const MORE = {
  join,
  privileges,
  leave: () => step({ kind: "leave" }),
  send: () => typeStep("Send any fields", "A changed client can send what the form does not offer.", `send ${lastFields()}`),
  move: () => typeStep("Move a stack", "A changed client can ask for this, also between lists that it was not shown.", "move main[1] main[2]"),
  step: () => typeStep("Do any step", "Write it as in a story, such as `wait 30s` or `place default:chest at=9,8,8`.", ""),
};

for (const button of document.querySelectorAll("[data-more]")) {
  button.onclick = async () => {
    $("more").togglePopover(false);
    await MORE[button.dataset.more]();
    await act();
  };
}
$("player").onchange = () => {
  const name = $("player").value;
  step({ kind: known.world.players.find(([each]) => each === name)[1] ? "join" : "as", name });
};
$("creative").onchange = () => step({ kind: $("creative").checked ? "grant" : "revoke", name: "creative" }).then(showCreative);
$("owner").onchange = () => step({ kind: "protect", name: $("owner").value });
$("wield").onchange = () => step({ kind: "wield", slot: +$("wield").value });
$("take-back").onclick = () => act({ action: "back" });
$("start-over").onclick = () => act({ action: "restart" });
$("save-story").onclick = () => {
  const save = async (name) => toast(await ask("play", { action: "save", name }));
  const text = "A story repeats what you did here. Use it as a test, or to make a GIF. It is played once before it is saved.";
  question({ title: "Save as story", text, button: "Save", name: "play", ending: ".story", act: save });
};
