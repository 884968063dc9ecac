// A page opened at an anchor shows that place, even in a drop-down. Opened from a search,
// with ?q= and the passage's id in &at=, it also highlights the words there.
(() => {
  const byId = (id) => (id ? document.getElementById(id) : null);
  const anchored = () => byId(location.hash.slice(1));

  function unfold(element) {
    const fold = element?.closest("details");
    if (!fold) return;
    fold.open = true;
    unfold(fold.parentElement);
  }

  /** From the heading, if the passage then shows too. */
  function scrollToBoth(start, passage) {
    start?.scrollIntoView({ behavior: "instant" });
    const isHidden = passage && passage.getBoundingClientRect().bottom > innerHeight;
    if (isHidden && !start?.matches(".figure-anchor"))
      passage.scrollIntoView({ behavior: "instant", block: "center" });
  }

  addEventListener("hashchange", () => unfold(anchored()));
  addEventListener("DOMContentLoaded", async () => {
    const article = document.querySelector("article.bd-article");
    if (!article) return;
    const asked = new URLSearchParams(location.search);
    const [start, passage] = [anchored(), byId(asked.get("at"))];
    [start, passage].forEach(unfold);
    if (asked.has("q")) {
      // A figure's anchor is empty, and an API object's is its signature alone.
      const isInside = start?.contains(passage);
      for (const part of isInside ? [start] : [start ?? article.querySelector("h1"), passage])
        if (part) Words.highlight(part, Words.sought(asked.get("q")));
    }

    // Maths and fonts move everything as they arrive. But a reader who has moved on stays there.
    let hasMoved = performance.getEntriesByType("navigation")[0].type !== "navigate";
    for (const event of ["wheel", "pointerdown", "keydown"])
      addEventListener(event, () => (hasMoved = true), { once: true, passive: true });
    if (!hasMoved) scrollToBoth(start, passage);
    await new Promise((loaded) => addEventListener("load", loaded));
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    if (!hasMoved) scrollToBoth(start, passage);
  });
})();
