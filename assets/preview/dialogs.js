// The two dialogs that the page asks with: a list to choose from, and a question.

import { $, ListBox, moreNote, prose, sentence, setText } from "./dom.js";

const choices = new ListBox($("choices"), {
  choose: (value) => choices.mark(value),
  activate: (value) => $("chooser").close(value),
  clickActivates: true,
});

function answerOf(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}

/** `find` gives, for the filter, rows of a value and its content. Resolves to a value, or "". */
export function choose(title, find) {
  const filter = $("chooser-filter");
  let filling;
  async function fill() {
    const typed = filter.value;
    const { rows, more } = await find(filter).catch((error) => ({ rows: [], more: error.message }));
    if (typed !== filter.value) return;
    const content = new Map(rows);
    choices.fill([...content.keys()], (value) => content.get(value));
    choices.mark(rows[0]?.[0]);
    const rest = more > 0 ? moreNote(more) : more;
    setText($("more-choices"), rest || (rows.length ? "" : "Nothing matches."));
  }
  setText($("chooser-title"), title);
  filter.value = "";
  choices.fill([]);
  (filter.oninput = () => (filling = fill()))();
  filter.onkeydown = async (event) => {
    if (!["Enter", "ArrowDown", "ArrowUp"].includes(event.key)) return;
    event.preventDefault();
    await filling;
    $("choices").dispatchEvent(new KeyboardEvent("keydown", { key: event.key }));
  };
  return answerOf($("chooser"));
}

/**
 * With a `label`, or the `ending` of a file's name, it asks for a text, and perhaps for a `second`.
 * If `act` fails, the dialog stays and says why.
 */
export async function question(asked) {
  const { title, text = "", button, name, ending, label = ending && "Name", second, starters, details = [] } = asked;
  setText($("question-title"), title);
  $("question-text").replaceChildren(...prose(text));
  $("question-details").replaceChildren(...details);
  const texts = { agree: button, "answer-ending": ending, "answer-name": label, "second-name": second, "question-error": "" };
  for (const [id, each] of Object.entries(texts)) setText($(id), each ?? "");
  [$("answer-label").hidden, $("second-label").hidden, $("starters").hidden] = [!label, !second, !starters];
  [$("answer").value, $("second").value] = [name ?? "", ""];
  $("cancel").onclick = () => $("question").close();
  $("question-form").onsubmit = async (event) => {
    event.preventDefault();
    if ($("agree").ariaBusy) return;
    $("agree").ariaBusy = "true";
    try {
      await asked.act?.($("answer").value, second ? $("second").value : $("question-form").elements.starter.value);
      $("question").close("yes");
    } catch (error) {
      $("question-error").replaceChildren(...prose(sentence(error.message)));
    }
    $("agree").ariaBusy = null;
  };
  const answer = answerOf($("question"));
  if (!starters) $(label ? "answer" : "agree").focus();
  return !!(await answer);
}
