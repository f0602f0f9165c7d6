// The transport and the timeline.

import { clock } from "./clock.js";
import { $, cut, icon, make, plural, setText } from "./dom.js";
import { known, on, refresh, tick } from "./link.js";
import { kept } from "./memory.js";
import { hint, select } from "./selection.js";

const MOST_CELLS = 400; // more would be thinner than a pixel or two
const LEAST_NUMBERED = 2.4; // per cent of the timeline

let playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
let rows = [];
let starts = [];

const canPlay = () => clock.length > 0 && known.setup?.settings.client_support !== false;

function adjust(change) {
  clock.set(change);
  clock.set({ running: playing && canPlay() });
  for (const id of ["play", "back", "forward", "scrub", "speed"]) $(id).disabled = !canPlay();
  $("play").replaceChildren(icon(clock.running ? "pause" : "play"));
  $("play").setAttribute("aria-label", clock.running ? "Pause" : "Play");
  $("tracks").classList.toggle("off", !canPlay());
  showTime();
  refresh();
}

export function toggle() {
  playing = !playing;
  adjust({});
}

export function restart() {
  playing = true;
  adjust({ time: 0 });
}

export function seek(time) {
  playing = false;
  adjust({ time });
}

export function step(direction) {
  if (!canPlay()) return;
  const time = clock.time;
  const now = starts.findLastIndex((start) => start <= time);
  seek(starts.at((now + direction) % starts.length));
}

function showTime() {
  const [time, length] = [canPlay() ? clock.time : 0, clock.length];
  const [now, all] = [time, length].map((each) => (each / 1000).toFixed(3));
  setText($("clock"), `${canPlay() ? now : "–"} / ${all} s`);
  $("playhead").style.translate = `${(100 * time) / (length || 1)}%`;
  if (!clock.running) $("scrub").value = time;
  for (const row of rows) {
    const still = !canPlay() && (row.fallback ?? 1);
    const index = still
      ? row.marks.findIndex(([, frame]) => frame === still)
      : row.marks.findLastIndex(([start]) => start <= time);
    if (index === row.index || index < 0) continue;
    row.cells[row.index]?.classList.remove("now");
    row.cells[(row.index = index)]?.classList.add("now");
    setText(row.counter, `${row.marks[index][1]}/${row.frames}`);
  }
}

function rowOf(row, length) {
  const marks = row.marks.length > MOST_CELLS ? [] : row.marks;
  const cells = marks.map(([start, frame], index) => {
    const width = (100 * ((marks[index + 1]?.[0] ?? length) - start)) / length;
    const cell = make("span", "cell", width >= LEAST_NUMBERED && `${frame}`);
    cell.style.left = `${(100 * start) / length}%`;
    cell.style.width = `${width}%`;
    return cell;
  });
  const counter = make("span", "counter");
  const label = make("button", "label mono", cut(row.label), counter);
  label.title = `${row.label}: ${plural(row.frames, "frame")}${row.oneshot ? ", once" : ""}`;
  label.onclick = () => select(row.element);
  label.onpointerenter = () => hint(row.element);
  label.onpointerleave = () => hint(null);
  const lane = make("div", marks.length ? "lane" : "lane dense", ...cells);
  return { ...row, cells, counter, node: make("div", "track", label, lane) };
}

on("form", ({ timeline }) => {
  rows = timeline.rows.map((row) => rowOf(row, timeline.length));
  const marked = rows.flatMap((row) => row.marks.map(([start]) => start));
  starts = [...new Set([...marked, ...(timeline.steps ?? [])])];
  starts.sort((a, b) => a - b);
  $("rows").replaceChildren(...rows.map((row) => row.node));
  $("timeline").hidden = !rows.length && known.setup?.settings.client_support !== false;
  $("scrub").max = Math.max(timeline.length - 1, 0);
  adjust({ length: timeline.length });
});
on("setup", () => adjust({}));

$("play").onclick = toggle;
$("back").onclick = () => step(-1);
$("forward").onclick = () => step(1);
$("scrub").oninput = $("scrub").onclick = () => seek(+$("scrub").value);
clock.set({ rate: +kept($("speed")).value });
$("speed").onchange = () => adjust({ rate: +$("speed").value });

requestAnimationFrame(function frame() {
  requestAnimationFrame(frame);
  if (!clock.running) return;
  tick();
  showTime();
});
