// An exercise's box: its editor, its buttons, and the saving of its answer.
import * as answers from "./answers.js";
import { button, element } from "./dom.js";
import * as python from "./python.js";
import { Result } from "./result.js";

const HINT = "Run tests your code, so you need not type the calls above. NumPy is ready as np. ";
const KEYS = "Shift+Enter runs too. Tab indents; to leave the editor, press Esc and then Tab.";
const UNSAVED = "This browser is not keeping your answers. Download them before you leave.";
const STILL_RUNNING = "Still running. If a loop has no end, press Stop.";
const STILL_RACING = "Still racing. A line appears as each problem ends. Stop gives up.";
const SLOW = 8000; // milliseconds, after which the box asks whether a loop has an end

export function makeBoxes(places) {
  const boxes = [];
  for (const place of places) boxes.push(new Box(place, boxes.at(-1)));
  // The editor is fetched only when an exercise is about to come into view.
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      for (const box of boxes) box.open();
    },
    { rootMargin: "1200px" },
  );
  for (const place of places) observer.observe(place);
}

class Box {
  #facts;
  #above;
  #listing;
  #editor = null;
  #beforeReset = null;
  #timer;
  #slot = element("div", { class: "run-editor" });
  #onPaper = element("pre", { class: "run-on-paper" }); // the editor draws only what is in view
  #result = new Result();
  #run = button("Run", () => this.run(), { class: "run-main" });
  #stop = button("Stop", python.stop, { "aria-disabled": true });
  #reset = button("Reset", () => this.reset());
  #download = button("Download all my answers", answers.download, { class: "run-quiet" });
  #tick = element("span", { class: "run-tick" });
  #warning = element("p", { class: "run-note", role: "alert" });
  #hint = element("p", { class: "run-hint" }, HINT, element("span", {}, KEYS));

  constructor(place, above) {
    this.#facts = JSON.parse(place.dataset.exercise);
    this.#above = above;
    this.#listing = place.closest(".box").querySelector(".cell.tag_runnable");
    this.#hint.id = `hint-${this.#facts.number}`;
    place.setAttribute("role", "group");
    place.setAttribute("aria-label", `Your answer to Exercise ${this.#facts.number}`);
    place.classList.add("mathjax_ignore", "tex2jax_ignore");
    const bar = element(
      "div",
      { class: "run-bar" },
      this.#run,
      this.#stop,
      this.#reset,
      this.#tick,
      this.#download,
    );
    place.replaceChildren(
      this.#slot,
      this.#onPaper,
      bar,
      this.#hint,
      this.#warning,
      this.#result.element,
    );
    this.#refresh();
    answers.onChange(() => this.#refresh());
  }

  // The starter, with a line to begin typing on.
  get #starter() {
    const { starter } = this.#facts;
    return `${starter}\n${starter.split("\n").at(-1).match(/^ */)[0]}`;
  }

  // A race has no right answer, and even its starter runs.
  get #isRace() {
    return !this.#facts.calls[0].startsWith("check");
  }

  get #saved() {
    return answers.load(this.#facts.number);
  }

  get code() {
    return this.#saved?.code ?? this.#starter;
  }

  async open() {
    try {
      const { makeEditor } = await import("./editor.js");
      this.#editor = makeEditor(this.#slot, this.code, {
        label: `Python code for Exercise ${this.#facts.number}`,
        hintId: this.#hint.id,
        onEdit: () => this.#save({ code: this.#editor.code }),
        onRun: () => this.run(),
      });
      this.#listing.hidden = true;
    } catch (error) {
      this.#warning.textContent = "The editor did not load. Check your connection, and reload.";
      throw error;
    }
  }

  run() {
    const { calls, continues } = this.#facts;
    const { code } = this;
    const above = continues ? this.#above.code : "";
    let finding = ""; // what the check said, before a picture that may never end
    python.stop();
    this.#result.clear();
    this.#result.say("busy", "Starting Python. The first time, it downloads about 19 MB.");
    this.#stop.setAttribute("aria-disabled", false);
    python.run(
      { code, calls, above },
      {
        started: () => {
          this.#result.say("busy", "Running…");
          const doubt = this.#isRace ? STILL_RACING : STILL_RUNNING;
          this.#timer = setTimeout(() => this.#result.say("busy", finding + doubt), SLOW);
        },
        printed: (text) => this.#result.print(text),
        early: ({ verdict, message }) => {
          finding = `${message}\n`;
          this.#result.say(verdict, message);
        },
        ended: ({ verdict, message, pictures = [] }) => {
          clearTimeout(this.#timer);
          this.#stop.setAttribute("aria-disabled", true);
          if (verdict === "correct") this.#passed(code, above);
          else this.#result.say(verdict, verdict === "stopped" ? finding + message : message);
          this.#result.draw(pictures);
        },
      },
    );
  }

  // Back to the starter, though what has passed is kept. Until the next edit, the same button
  // undoes that.
  reset() {
    if (this.#stop.getAttribute("aria-disabled") === "false") python.stop();
    const restored = this.#beforeReset;
    this.#beforeReset = restored === null ? (this.#saved?.code ?? null) : null;
    this.#result.clear();
    this.#save({ code: restored });
  }

  #passed(code, above) {
    const solved = `Exercise ${this.#facts.number}: correct.`;
    this.#result.say("correct", this.#isRace ? "The race is over." : solved);
    if (code !== this.#starter) this.#save({ passed: code, above });
  }

  #save(changes) {
    const { number, calls } = this.#facts;
    const answer = { code: null, passed: null, above: "", ...this.#saved, ...changes, calls };
    const isBlank = answer.code === null && answer.passed === null;
    const warning = answers.save(number, isBlank ? null : answer) ? "" : UNSAVED;
    if (this.#warning.textContent !== warning) this.#warning.textContent = warning;
    this.#refresh();
  }

  #refresh() {
    if (typeof this.#saved?.code === "string") this.#beforeReset = null;
    if (this.#editor && this.#editor.code !== this.code) this.#editor.code = this.code;
    this.#onPaper.textContent = this.code;
    this.#tick.textContent = !this.#saved?.passed ? "" : this.#isRace ? "✓ Raced" : "✓ Solved";
    this.#reset.textContent = this.#beforeReset === null ? "Reset" : "Undo reset";
  }
}
