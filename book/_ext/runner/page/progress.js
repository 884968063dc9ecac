// Ticks the solved exercises in the welcome page's list.
import * as answers from "./answers.js";
import { button, element } from "./dom.js";

const STATES = { solved: ["✓ ", "solved"], begun: ["✎ ", "begun"], new: ["", "not begun"] };

export function showProgress(list) {
  const links = [...list.querySelectorAll("a")];
  const count = element("span", { role: "status" });
  const download = button("Download my answers", answers.download);
  list.prepend(element("div", { class: "run-bar" }, count, download));

  function update() {
    for (const link of links) {
      const { number } = link.dataset;
      const answer = answers.load(number);
      link.dataset.state = !answer ? "new" : answer.passed === null ? "begun" : "solved";
      const [mark, words] = STATES[link.dataset.state];
      link.textContent = mark + number;
      link.setAttribute("aria-label", `Exercise ${number}: ${words}`);
    }
    const solved = links.filter((link) => link.dataset.state === "solved");
    count.textContent = `You have solved ${solved.length} of ${links.length}.`;
    download.setAttribute("aria-disabled", answers.answered().length === 0);
  }
  update();
  answers.onChange(update);
}
