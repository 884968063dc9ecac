// An exercise's box: its editor, its buttons, and the saving of its answer.
import * as answers from "./answers.js";
import { button, element } from "./dom.js";
import * as python from "./python.js";
import { Result } from "./result.js";

const HINT = "Run tests your code, so you need not type the calls above. NumPy is ready as np. ";
const KEYS = "Shift+Enter runs too. Tab indents; to leave the editor, press Esc and then Tab.";
const UNSAVED = "This browser is not keeping your answers. Download them before you leave.";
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
    place.replaceChildren(this.#slot, bar, this.#hint, this.#warning, this.#result.element);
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
        onEdit: () => this.#edited(),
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
    let finding = ""; // what the check said, before a picture that may never end
    python.stop();
    this.#result.clear();
    this.#result.say("busy", "Starting Python. The first time, it downloads about 19 MB.");
    this.#stop.setAttribute("aria-disabled", false);
    python.run(
      { code, calls, above: continues ? this.#above.code : "" },
      {
        started: () => {
          this.#result.say("busy", "Running…");
          const doubt = "Still running. If a loop has no end, press Stop.";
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
          if (verdict === "correct") this.#passed(code);
          else this.#result.say(verdict, verdict === "stopped" ? finding + message : message);
          this.#result.draw(pictures);
        },
      },
    );
  }

  // Back to the starter. Until the next edit, the same button undoes that.
  reset() {
    if (this.#stop.getAttribute("aria-disabled") === "false") python.stop();
    const restored = this.#beforeReset;
    this.#beforeReset = restored ? null : this.#saved;
    this.#result.clear();
    this.#save(restored);
  }

  #passed(code) {
    const { number, calls } = this.#facts;
    this.#result.say(
      "correct",
      this.#isRace ? "The race is over." : `Exercise ${number}: correct.`,
    );
    if (code !== this.#starter) this.#save({ code: this.code, passed: code, calls });
  }

  #edited() {
    // Ctrl+Z after Reset brings back the code, and so its tick too.
    const { code } = this.#editor;
    const earlier = this.#saved ?? (this.#beforeReset?.code === code ? this.#beforeReset : null);
    this.#beforeReset = null;
    this.#save({ code, passed: earlier?.passed ?? null, calls: this.#facts.calls });
  }

  #save(answer) {
    const warning = answers.save(this.#facts.number, answer) ? "" : UNSAVED;
    if (this.#warning.textContent !== warning) this.#warning.textContent = warning;
    this.#refresh();
  }

  #refresh() {
    if (this.#saved) this.#beforeReset = null;
    if (this.#editor && this.#editor.code !== this.code) this.#editor.code = this.code;
    this.#tick.textContent = !this.#saved?.passed ? "" : this.#isRace ? "✓ Raced" : "✓ Solved";
    this.#reset.textContent = this.#beforeReset ? "Undo reset" : "Reset";
  }
}
