// What came of a run: the verdict, the printed text and the pictures.
import { element } from "./dom.js";

function tableOf([heading, ...rows]) {
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const body = element("tbody", {}, ...rows.map((row) => line("td", row)));
  const table = element("table", {}, element("thead", {}, line("th", heading)), body);
  return element("div", { class: "run-table", tabindex: 0 }, table);
}

function pictureOf({ panels, table, sentence }) {
  // As an <img>, even a picture that the student's code has made can run no script.
  const images = panels.map(({ svg, alt }) =>
    element("img", { src: `data:image/svg+xml;base64,${svg}`, alt, class: "dark-light" }),
  );
  return element(
    "div",
    { class: "run-picture" },
    element("p", {}, sentence),
    element("div", { class: "run-panels" }, ...images),
    ...(table.length ? [tableOf(table)] : []),
  );
}

export class Result {
  #verdict = element("p", { class: "run-verdict", role: "status" });
  #printed = element("pre", {
    class: "run-printed",
    tabindex: 0,
    role: "group",
    "aria-label": "What your code printed",
  });
  #pictures = element("div");
  element = element("div", {}, this.#verdict, this.#printed, this.#pictures);

  clear() {
    this.say("", "");
    this.#printed.replaceChildren();
    this.#pictures.replaceChildren();
  }

  say(verdict, message) {
    this.#verdict.dataset.verdict = verdict;
    if (this.#verdict.textContent !== message) this.#verdict.textContent = message;
  }

  print(text) {
    this.#printed.append(text);
  }

  draw(pictures) {
    this.#pictures.replaceChildren(...pictures.map(pictureOf));
  }
}
