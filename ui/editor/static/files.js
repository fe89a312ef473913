// Examples, opening, saving and downloading.

import { LINEAGE, begunAnew } from "./cells.js";
import { Downloads, isText } from "./downloads.js";
import { ask, byId, notify, reportingTo, requireNoneHeld } from "./page.js";
import { Unsaved } from "./unsaved.js";

const stemOf = (name) => name.replace(/\.\w+$/, "");
const fileOf = ({ file, identity, version, draft }) => file && { name: file, identity, version, draft };
const wouldReplace = (held, draft) => held?.kind === draft.kind && held[LINEAGE] !== draft[LINEAGE];

export function connectFiles(history, start) {
  history.beginWith(start.origin, fileOf(start));
  const unsaved = new Unsaved(history), downloads = new Downloads(history);
  const on = (id, eventName, action) => byId(id).addEventListener(eventName, reportingTo("file-notice", action));
  const tell = (text) => notify("file-notice", text, false);
  const textName = () => (isText(history.origin?.name ?? "") ? history.origin.name : "start.txt");

  function label() {
    byId("save").hidden = !history.file;
    byId("save").textContent = `Save to ${history.file?.name}`;
    byId("download-txt").textContent = `Download ${textName()}`;
  }
  history.listeners.push(label);
  label();
  if (start.fault) queueMicrotask(() => notify("file-notice", start.fault));

  function adopt({ draft, origin }, news, file) {
    const isWorkLeft = unsaved.drafts.includes(history.draft);
    history.open(draft, origin, file);
    tell(isWorkLeft ? `${news} Undo brings back your unsaved work.` : news);
  }
  function adoptCopy(opened, news) {
    adopt({ ...opened, draft: begunAnew(opened.draft) }, news);
    unsaved.existsElsewhere(opened.draft);
  }

  const groups = Map.groupBy(start.examples, (example) => example.kind);
  byId("examples").append(
    ...[...groups].map(([label, members]) => element("optgroup", { label }, ...members.map(({ name, summary }) => element("option", { title: summary }, name)))),
  );
  byId("examples").value = "assignment";
  on("load-example", "click", async () => {
    const example = start.examples.find(({ name }) => name === byId("examples").value);
    adoptCopy(await ask(`examples/${example.name}`), example.summary);
  });

  byId("open").onclick = () => byId("upload").click();
  on("upload", "change", async ({ target }) => {
    const [file] = target.files;
    try {
      adoptCopy(await ask(`open?name=${encodeURIComponent(file.name)}`, file), `Opened ${file.name}.`);
    } catch (error) {
      throw new Error(`Cannot open ${file.name}: ${error.message}`);
    } finally {
      target.value = "";
    }
  });

  async function download(name) {
    requireNoneHeld();
    const { draft } = history, file = await downloads.fileNamed(name);
    if (file.isPlain) tell(`Downloaded ${file.name} in a plain layout, as the editor's server does not answer.`);
    element("a", { href: URL.createObjectURL(new Blob([file.text])), download: file.name }).click();
    unsaved.existsElsewhere(draft);
    return file.name;
  }
  // A browser would replace these characters, and the file's name may be all that names the scenario.
  const yamlName = ({ draft, origin } = history) =>
    /\.ya?ml$/i.test(origin?.name ?? "") ? origin.name : `${draft.name.replace(/[\\/:*?"<>|\p{Cc}]|^\./gu, "_")}.yaml`;
  on("download-yaml", "click", () => download(yamlName()));
  on("download-txt", "click", () => download(textName()));

  function saveOrAsk() {
    requireNoneHeld();
    if (!wouldReplace(history.file.draft, history.draft)) return save();
    byId("replace-title").textContent = `Replace the scenario in ${history.file.name}?`;
    byId("replace").showModal();
  }

  async function save() {
    const { draft, origin, file } = history;
    try {
      ({ version: file.version } = await ask("save", { draft, origin, file: file.identity, version: file.version }));
    } catch (error) {
      if (!error.conflict) throw error;
      unsaved.fileHolds(null);
      notify("file-notice", error.message);
      byId("conflict-cause").textContent = byId("file-notice").textContent + ".";
      byId("conflict-reload").hidden = byId("conflict-hint").hidden = error.conflict === "deleted";
      byId("conflict-restore").hidden = error.conflict !== "deleted";
      return byId("conflict").showModal();
    }
    file.draft = draft;
    unsaved.saved(draft);
    tell(`Saved ${file.name}.`);
  }
  // One at a time, or the second of a double click would conflict with the first.
  let saving = Promise.resolve();
  on("save", "click", () => (saving = saving.then(saveOrAsk, saveOrAsk)));

  for (const question of document.querySelectorAll("dialog.question")) {
    question.addEventListener("keydown", (event) => event.stopPropagation());
    question.addEventListener("click", ({ target }) => target.matches("button") && question.close());
  }
  async function downloadCopy() {
    const stem = `${stemOf(history.file.name)}-copy`, suffix = isText(history.file.name) ? ".txt" : ".yaml";
    const name = await download(stem + suffix).catch(() => download(`${stem}.yaml`)); // a .txt holds no rules
    tell(`Downloaded your version as ${name}.`);
  }
  on("replace-copy", "click", downloadCopy);
  on("replace-file", "click", save);
  on("conflict-copy", "click", downloadCopy);
  on("conflict-reload", "click", async () => {
    const now = await ask("start");
    if (now.fault) throw new Error(`Cannot reload ${now.fault}`);
    const opened = now.draft ? now : { draft: history.draft, origin: history.origin };
    adopt(opened, now.draft ? `Reloaded ${now.origin.name}.` : "There is no scenario to reload, so yours stays.", fileOf(now));
    unsaved.fileHolds(now.draft);
  });
  on("conflict-restore", "click", () => {
    history.file.version = "absent";
    return save();
  });
}
