// A fresh question, boxes for the answer, and the package's diagnosis of it.

import { $, display, latestOnly, make } from "./common.js";

const askLatest = latestOnly();
let currentForm;
let question;

/** `form()` is what the page holds. `onReveal(game, settings)` is to show the working. */
export function setUpPractice(form, onReveal) {
  currentForm = form;
  $("setting").onchange = setQuestion;
  $("setting").onsubmit = (event) => {
    event.preventDefault();
    setQuestion();
  };
  $("attempt").onsubmit = (event) => {
    event.preventDefault();
    check();
  };
  $("attempt").oninput = () => $("diagnosis").classList.add("stale");
  $("reveal").onclick = () => {
    const { game, method, board } = question;
    onReveal(game, { method, board, player: "both" });
  };
}

export function openPractice() {
  if (question) return;
  $("setting").elements.board.value = currentForm().board;
  setQuestion();
}

async function setQuestion() {
  const { kind, board } = Object.fromEntries(new FormData($("setting")));
  const [size, method] = kind.split(" ");
  const wanted = method ? { size, method } : { game: currentForm().game };
  const reply = await askLatest("question", { ...wanted, board }).catch((error) => error);
  if (reply.message) return report(reply);
  question = { ...reply, board };
  const { players, rows, columns } = question.game;
  display($("question"), question.html);
  $("answers").replaceChildren(
    boxes(`${players[0]}’s probabilities`, "row", rows),
    boxes(`${players[1]}’s probabilities`, "column", columns),
    boxes("The value of the game", "value", [`to ${players[0]}`]),
  );
  $("attempt").hidden = false;
  report({ html: "" });
}

function boxes(title, name, labels) {
  const box = (label) => make("label", { className: "field" }, label, make("input", { name }));
  const row = make("div", { className: "pair" }, ...labels.map(box));
  return make("fieldset", {}, make("legend", {}, title), row);
}

async function check() {
  const typed = new FormData($("attempt"));
  const [row, column] = [typed.getAll("row"), typed.getAll("column")];
  const answer = { game: question.game, row, column, value: typed.get("value") };
  report(await askLatest("mark", answer).catch((error) => error));
  $("diagnosis").scrollIntoView({ block: "nearest" });
}

function report({ html, correct, message }) {
  const holder = $("diagnosis");
  holder.classList.remove("stale");
  if (message) holder.replaceChildren(make("p", { className: "problem" }, message));
  else display(holder, html);
  if (correct === undefined) delete holder.dataset.correct;
  else holder.dataset.correct = correct;
}
