// Pasted text and files go to the package's readers. What they cannot settle is asked here.

import { $, latestOnly, make } from "./common.js";

const dialog = $("importer");
const form = $("reading");
const askLatest = latestOnly();
let file = null;
let accept;

/** `onGame` is given each game that is read. */
export function setUpImporter(onGame) {
  accept = onGame;
  $("paste").onclick = () => {
    begin(null, form.elements.text.value);
    dialog.showModal();
    form.elements.text.select();
  };
  $("upload").onclick = () => $("file").click();
  $("file").onchange = ({ target }) => {
    importFile(target.files[0]);
    target.value = "";
  };
  document.addEventListener("dragover", (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    importFile(event.dataTransfer.files[0]);
  });
  $("reread").onclick = () => dialog.showModal();
  $("cancel").onclick = () => dialog.close();
  dialog.onclose = askLatest.cancel;
  form.onsubmit = (event) => {
    event.preventDefault();
    read();
  };
}

export function importText(text) {
  begin(null, text);
  read();
}

function importFile(chosen) {
  begin(chosen, form.elements.text.value);
  read();
}

function begin(chosen, text) {
  file = chosen;
  form.reset();
  form.elements.text.value = text;
  $("pasted").hidden = Boolean(file);
  $("misread").hidden = $("imported").hidden = true;
  $("importer-title").textContent = `Read ${file?.name ?? "a table"}`;
}

async function read() {
  const { text, ...options } = Object.fromEntries(new FormData(form));
  try {
    const { game } = await (file
      ? askLatest(`read?${new URLSearchParams({ name: file.name, ...options })}`, file)
      : askLatest("read", { text, ...options }));
    dialog.close();
    accept(game);
    $("misread").hidden = true;
    $("imported").hidden = false;
    $("shape").textContent = `Read as ${game.rows.length} × ${game.columns.length}.`;
  } catch (error) {
    $("misread").replaceChildren(...error.message.split(/(--[a-z-]+(?: [\w/%]+)?)/).map(remedy));
    $("misread").hidden = false;
    if (!dialog.open) dialog.showModal();
  }
}

/** Messages name options as the command line does. Here each becomes a button that sets it. */
function remedy(words) {
  const [, name, value = ""] = words.match(/^--([a-z-]+) ?(.*)/) ?? [];
  const control = form.elements[name?.replace("-", "_")];
  if (!control) return words;
  const title = control.labels[0].firstChild.textContent.trim();
  const option = [...(control.options ?? [])].find((each) => value && each.value === value);
  const button = (text, onclick) => make("button", { type: "button", onclick }, text);
  if (option || (!control.options && /^\d/.test(value))) {
    return button(option?.text ?? `${name} ${value}`, () => {
      control.value = value;
      read();
    });
  }
  const reveal = () => {
    control.closest("details")?.setAttribute("open", "");
    control.focus();
  };
  return make("span", {}, button(`${title}…`, reveal), /^[A-Z]*$/.test(value) ? "" : ` ${value}`);
}
