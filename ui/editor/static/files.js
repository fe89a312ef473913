// Examples, opening, saving and downloading.

import { ask, byId, notify, reportingTo } from "./page.js";

export function connectFiles(history, fileName, examples) {
  let kept = history.draft;
  const on = (id, eventName, action) => byId(id).addEventListener(eventName, reportingTo("file-notice", action));
  const adopt = (draft) => history.change((kept = draft));

  const groups = Map.groupBy(examples, (example) => example.kind);
  byId("examples").append(
    ...[...groups].map(([label, members]) => element("optgroup", { label }, ...members.map(({ name, summary }) => element("option", { title: summary }, name)))),
  );
  byId("examples").value = "assignment";
  on("load-example", "click", async () => {
    const example = examples.find(({ name }) => name === byId("examples").value);
    adopt(await ask(`examples/${example.name}`));
    notify("file-notice", example.summary, false);
  });

  byId("open").onclick = () => byId("upload").click();
  on("upload", "change", async ({ target }) => {
    const [file] = target.files;
    try {
      adopt(await ask(`open?name=${encodeURIComponent(file.name)}`, file));
    } catch (error) {
      throw new Error(`Cannot open ${file.name}: ${error.message}`);
    } finally {
      target.value = "";
    }
  });

  byId("save").hidden = !fileName;
  byId("save").textContent = `Save to ${fileName}`;
  on("save", "click", async () => {
    const { draft } = history;
    await ask("save", { draft });
    kept = draft;
    notify("file-notice", `Saved ${fileName}.`, false);
  });

  async function download(name) {
    const { draft } = history, { text } = await ask("text", { draft, name });
    element("a", { href: URL.createObjectURL(new Blob([text])), download: name }).click();
    kept = draft;
  }
  on("download-yaml", "click", () => download(`${history.draft.name}.yaml`));
  on("download-txt", "click", () => download("start.txt"));

  addEventListener("beforeunload", (event) => history.draft === kept || event.preventDefault());
}
