// The student's answers, kept in this browser. docs/formats.md gives the format.
import { element } from "./dom.js";

const PREFIX = "alteach-answer:";
const unsaved = new Map(); // what the browser refused to keep, so that it can be downloaded

// { code, passed, above, calls }, or null if the student has not begun.
export function load(number) {
  if (unsaved.has(number)) return unsaved.get(number);
  try {
    return JSON.parse(localStorage.getItem(PREFIX + number));
  } catch {
    return null;
  }
}

// Says whether the browser has kept it. Saving null forgets the answer.
export function save(number, answer) {
  try {
    if (answer) localStorage.setItem(PREFIX + number, JSON.stringify({ version: 1, ...answer }));
    else localStorage.removeItem(PREFIX + number);
    unsaved.delete(number);
    return true;
  } catch {
    unsaved.set(number, answer);
    return false;
  }
}

// Calls back when another tab may have changed an answer, and on coming Back to this one.
export function onChange(callback) {
  addEventListener("storage", callback);
  addEventListener("pageshow", (event) => event.persisted && callback());
}

function storedNumbers() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

export function answered() {
  const numbers = [...new Set([...storedNumbers(), ...unsaved.keys()])].filter(load);
  return numbers.sort(new Intl.Collator("en", { numeric: true }).compare);
}

function cellsOf(number) {
  const { code, passed, above, calls } = load(number);
  const cell = (title, ...parts) =>
    `# %% Exercise ${number}: ${title}\n${parts
      .filter(Boolean)
      .map((part) => part.trimEnd())
      .join("\n\n\n")}\n`;
  const call = calls[0].startsWith("check") ? calls[0] : `print(${calls[0]})`;
  const cells = passed === null ? [] : [cell("solved", above, passed, call)];
  if (code === null || code === passed) return cells;
  // A draft may not even parse, and must not stop the solved ones from running.
  const draft = `${code.trimEnd()}\n\n${call}`.replace(/^/gm, "# ");
  return [...cells, cell(passed === null ? "not solved yet" : "a later draft", draft)];
}

export function download() {
  const heading = [
    '"""My answers to the exercises of the Active Learning book. Drafts are commented out."""',
    "",
    "import numpy as np",
    "",
    "from alteach.exercises import check, race, reveal, watch\n",
  ].join("\n");
  const script = [heading, ...answered().flatMap(cellsOf)].join("\n\n");
  const href = URL.createObjectURL(new Blob([script], { type: "text/x-python" }));
  element("a", { href, download: "active-learning-answers.py" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
