// Marks whatever scrolls sideways, and book.css draws arrows down its edge.
addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;

  function mark(box) {
    const scrolls = box.toggleAttribute("data-scrolls", box.scrollWidth > box.clientWidth + 1);
    const corner = box.querySelector("th");
    if (corner) box.style.setProperty("--first-column", `${corner.offsetWidth}px`);
    // So that the arrow keys can scroll it. The theme does this for code and tables.
    if (!box.matches(".math")) return;
    if (scrolls) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }

  // It reports each box at once, and again when a drop-down opens or the window changes.
  const observer = new ResizeObserver((changes) => changes.forEach(({ target }) => mark(target)));
  const boxes = "div.math, pre, div.output, .pst-scrollable-table-container";
  for (const box of document.querySelectorAll(`article :is(${boxes})`)) {
    observer.observe(box, { box: "border-box" });
  }
});
