/** Connects the page's controls to the workers and to the saved work. */

import type { FileName, Python } from "./api";
import { ask } from "./beliefs";
import { byId, fillList, link, make, messageOf, showStatus, showText } from "./dom";
import { describe, Editor } from "./editor";
import { examples, exampleStory } from "./examples";
import { Explorer } from "./explorer";
import { Remote } from "./remote";
import { fromFragment, MAX_BYTES, store, stored, toFragment, type Work } from "./saved";

const TABS = ["task", "beliefs"];
const PAUSE_BEFORE_CHECK = 300;

const startPython = () =>
  new Worker(new URL("./python.worker.ts", import.meta.url), { type: "module" });
// Two interpreters, so that checking goes on during a build and outlives a cancelled one.
const reader = new Remote<Python>(startPython);
const builder = new Remote<Python>(startPython);
const explorer = new Explorer(builder);

const start: Work = {
  ...examples[0]!,
  cap: "6000",
  story: exampleStory.trim().replaceAll("\n", " "),
  question: "Where will Sally look for the marble?",
  tab: "task",
  ...stored(),
};
const editors = {
  domain: new Editor("domain", start.domain, edited),
  problem: new Editor("problem", start.problem, edited),
};
const inputs = {
  cap: byId<HTMLInputElement>("cap"),
  story: byId<HTMLTextAreaElement>("story"),
  question: byId<HTMLInputElement>("question"),
};
const menu = byId<HTMLSelectElement>("examples");
let checkTimer: ReturnType<typeof setTimeout>;
let followingLink = false;
let choosing = false;
let own = stored(":own");

function work(): Work {
  const values = Object.entries({ ...editors, ...inputs }).map(([name, each]) => [
    name,
    each.value,
  ]);
  return { ...Object.fromEntries(values), tab: byId("task").hidden ? "beliefs" : "task" };
}

function apply(given: Partial<Work>): void {
  for (const [name, field] of Object.entries({ ...editors, ...inputs })) {
    const value = given[name as keyof Work];
    if (value !== undefined && value !== field.value) field.value = value;
  }
  if (!inputs.cap.checkValidity()) inputs.cap.value = "6000";
  if (given.tab && TABS.includes(given.tab)) showTab(given.tab);
}

function save(): void {
  if (followingLink) return; // a link that is only looked at leaves the visitor's own work alone
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  byId("unsaved").hidden = store(work());
}

function edited(): void {
  const { domain, problem } = work();
  if (!followingLink && !choosing) {
    store({ domain, problem }, ":own");
    own = { domain, problem };
  }
  showText("message", null);
  save();
  refresh();
}

function refresh(): void {
  const now = work();
  const isShown = (files: Partial<Work>) =>
    files.domain === now.domain && files.problem === now.problem;
  const example = examples.find(isShown);
  menu.value = example?.title ?? (isShown(own) ? "own" : "link");
  menu.options[0]!.disabled = own.domain === undefined;
  showText(
    "shows",
    example?.shows ?? (isShown(own) ? "Your own files." : "These files came from a link."),
  );
  explorer.compareWith(now);
  clearTimeout(checkTimer);
  checkTimer = setTimeout(
    () => check().catch((error) => fillList("diagnostics", [messageOf(error)])),
    PAUSE_BEFORE_CHECK,
  );
}

async function check(): Promise<void> {
  if (reader.busy) return refresh();
  const { domain, problem } = work();
  const found = await reader.call("check", domain, problem);
  if (domain !== editors.domain.value || problem !== editors.problem.value) return;
  for (const [name, editor] of Object.entries(editors))
    editor.underline(found.filter((each) => each.file === name));
  const lines = found.map((each) => {
    const place = link(`${each.file}:${each.line}:${each.column}`, () =>
      editors[each.file].goTo(each),
    );
    return make(
      "span",
      each.severity === "error" ? "bad" : "",
      place,
      ` ${each.severity}: ${describe(each)}`,
    );
  });
  fillList(
    "diagnostics",
    lines.length
      ? lines
      : [
          make(
            "span",
            "quiet",
            `No errors or warnings${problem.trim() ? "" : " in the domain; the problem is empty"}.`,
          ),
        ],
  );
}

function showTab(chosen: string): void {
  for (const tab of TABS) {
    byId(tab).hidden = tab !== chosen;
    byId(`${tab}-tab`).ariaSelected = String(tab === chosen);
  }
}

async function open(files: File[], target?: string): Promise<void> {
  const opened: Partial<Work> = {};
  const notes = [];
  for (const file of files) {
    try {
      const [name, text] = await classify(file, target);
      if (name in opened) throw new Error(`it is a second ${name}`);
      opened[name] = text;
      notes.push(`Opened ${file.name} as the ${name}.`);
    } catch (error) {
      notes.push(`Left out ${file.name}: ${messageOf(error)}.`);
    }
  }
  const count = Object.keys(opened).length;
  if (count) apply({ ...opened, tab: opened.story === undefined ? "task" : "beliefs" });
  save();
  showStatus(notes.join(" "), count < files.length);
}

async function classify(file: File, target?: string): Promise<[FileName | "story", string]> {
  if (file.size > MAX_BYTES) throw new Error("it is larger than 4 MB");
  const text = await file.text();
  if (text.includes("\0")) throw new Error("it is not UTF-8 text");
  const kind = /\(\s*define\s*\(\s*(domain|problem)\b/i.exec(text.replace(/;.*/g, ""))?.[1];
  const name = kind?.toLowerCase() ?? target;
  if (!name) throw new Error("it has no (define (domain ...)) or (define (problem ...))");
  return [name as FileName | "story", text];
}

async function followLink(): Promise<void> {
  if (!/^#v\d/.test(location.hash)) return;
  const given = await fromFragment(location.hash).catch(() => {
    throw new Error("This link is damaged, cut short or too large, so its files were not opened.");
  });
  followingLink = true;
  apply(given);
  followingLink = false;
}

async function share(): Promise<void> {
  history.replaceState(null, "", await toFragment(work()));
  try {
    await navigator.clipboard.writeText(location.href);
    showStatus("Link copied. It carries your files and story.");
  } catch {
    showStatus("The address bar now holds the link; copy it from there.");
  }
}

function complain(error: unknown): void {
  showStatus(messageOf(error), true);
}

menu.append(
  new Option("Your own", "own"),
  Object.assign(new Option("From a link", "link"), { hidden: true, disabled: true }),
  ...examples.map(({ title, shows }) => Object.assign(new Option(title), { title: shows })),
);
menu.onchange = () => {
  choosing = true;
  apply(examples.find(({ title }) => title === menu.value) ?? own);
  choosing = false;
};
inputs.cap.oninput = save;
inputs.story.oninput = inputs.question.oninput = () => {
  byId("old-answer").hidden = !byId("timeline").hasChildNodes();
  save();
};
TABS.forEach((tab, index) => {
  const button = byId(`${tab}-tab`);
  button.onclick = () => {
    showTab(tab);
    if (!location.hash) save();
  };
  button.onkeydown = ({ key }) => {
    if (key !== "ArrowLeft" && key !== "ArrowRight") return;
    const other = byId(`${TABS[1 - index]}-tab`);
    other.focus();
    other.click();
  };
});
byId("build-form").onsubmit = (event) => {
  event.preventDefault();
  explorer.build(work(), inputs.cap.valueAsNumber).then(() => explorer.compareWith(work()));
};
byId("ask-form").onsubmit = (event) => {
  event.preventDefault();
  ask(reader, inputs.story.value, inputs.question.value);
};
byId("share").onclick = () => share().catch(complain);
const picker = byId<HTMLInputElement>("files");
byId("open").onclick = () => picker.click();
picker.onchange = () =>
  open([...picker.files!])
    .catch(complain)
    .finally(() => (picker.value = ""));
document.ondragover = (event) => {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
};
document.ondrop = (event) => {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (!files.length) return;
  event.preventDefault();
  const target = byId("task").hidden ? "story" : (event.target as Element).closest(".editor")?.id;
  open(files, files.length > 1 ? undefined : target).catch(complain);
};
document.onkeydown = ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) byId(byId("task").hidden ? "ask" : "build").click();
};
window.onhashchange = () => followLink().catch(complain);

const loading = "Loading Python (15 MB, once). You can already read and edit.";
showStatus(loading);
reader.onReady = () => {
  if (byId("status").textContent === loading) showStatus("Python is ready.");
  builder.start();
};
reader.onFailure = builder.onFailure = (reason) =>
  showStatus(
    `Python could not be loaded (${reason}). Check the connection and reload; your edits are kept.`,
    true,
  );
apply(start);
refresh();
reader.start();
followLink().catch(complain);
