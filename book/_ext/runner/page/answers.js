// The student's answers, kept in this browser. docs/formats.md gives the format.
import { element } from "./dom.js";

const PREFIX = "alteach-answer:";
const unsaved = new Map(); // what the browser refused to keep, so that it can be downloaded

// { code, passed, calls }, where `passed` is the code that last passed, or null.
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
  const { code, passed, calls } = load(number);
  const cell = (title, text, call) =>
    `# %% Exercise ${number}: ${title}\n${text.trimEnd()}\n\n\n${call}\n`;
  // A draft may not even parse, and must not stop the solved ones from running.
  const draft = code.trimEnd().replace(/^/gm, "# ");
  return [
    ...(passed === null ? [] : [cell("solved", passed, calls[0])]),
    ...(passed === code
      ? []
      : [cell(passed === null ? "not solved yet" : "a later draft", draft, `# ${calls[0]}`)]),
  ];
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
