// Lays the article out for paper, when a page is printed and in the whole book's PDF.
// paper.css goes by a class and not by the medium, so that the layout can be measured first.

/** Returns a function that puts everything back. */
function layOutForPaper() {
  const root = document.documentElement;
  const [theme, top] = [root.dataset.theme, scrollY];
  const folds = [...document.querySelectorAll("article details:not(.hide, [open])")];
  for (const fold of folds) fold.open = true;
  root.dataset.theme = "light";
  root.classList.add("on-paper");

  // Paper cannot scroll, so whatever is too wide is shrunk.
  const wide = [...document.querySelectorAll("article :is(div.math, table)")]
    .map((box) => [box, box.parentElement.clientWidth / box.scrollWidth])
    .filter(([, fit]) => fit < 1);
  for (const [box, fit] of wide) box.style.zoom = 0.98 * fit;

  return () => {
    for (const [box] of wide) box.style.zoom = "";
    for (const fold of folds) fold.open = false;
    root.dataset.theme = theme;
    root.classList.remove("on-paper");
    scrollTo({ top, behavior: "instant" });
  };
}

addEventListener("beforeprint", () => {
  if (document.documentElement.classList.contains("on-paper")) return;
  addEventListener("afterprint", layOutForPaper(), { once: true });
});
