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

/** With an `ending` it asks for a file's name. If `act` fails, the dialog stays and says why. */
export async function question({ title, text = "", button, name, ending, starters, act = () => {} }) {
  setText($("question-title"), title);
  $("question-text").replaceChildren(...prose(text));
  setText($("agree"), button);
  setText($("answer-ending"), ending ?? "");
  setText($("question-error"), "");
  [$("answer-label").hidden, $("starters").hidden, $("answer").value] = [!ending, !starters, name ?? ""];
  $("cancel").onclick = () => $("question").close();
  $("question-form").onsubmit = async (event) => {
    event.preventDefault();
    try {
      await act($("answer").value, $("question-form").elements.starter.value);
      $("question").close("yes");
    } catch (error) {
      $("question-error").replaceChildren(...prose(sentence(error.message)));
    }
  };
  const answer = answerOf($("question"));
  if (!starters) $(ending ? "answer" : "agree").focus();
  return !!(await answer);
}
