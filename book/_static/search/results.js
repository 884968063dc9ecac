// The search page: lists what rank.js finds for ?q=, each with an excerpt.

/** The results, and the query that gave them: a respelt one, if the typed one gives none. */
function search(typed) {
  const results = rank(typed);
  if (results.length) return { query: typed, results };
  const query = respelt(typed);
  return { query, results: rank(query) };
}

addEventListener("DOMContentLoaded", () => {
  const AT_ONCE = 20; // results
  const EXCERPT = 55; // words
  const [status, list, more] = document.querySelector("#search-results").children;

  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const withMaths = (text) =>
    text
      .split(Words.MATHS)
      .map((part, at) => (at % 2 ? make("span", { className: "math" }, part) : part));

  /** The passage, or if it is long, from the sentence that has most of the words. */
  function excerpt(text, sought) {
    const words = text.match(/(?:\\\(.*?\\\)|\S)+/g);
    const starts = [...words.keys()].filter((at) => !at || /[.?!]$/.test(words[at - 1]));
    const hits = starts.map((start) => {
      const near = Words.of(words.slice(start, start + EXCERPT - 10).join(" "));
      return sought.filter((word) => near.includes(word)).length;
    });
    const start = words.length > EXCERPT ? starts[hits.indexOf(Math.max(...hits))] : 0;
    const shown = words.slice(start, start + EXCERPT).join(" ");
    // A paragraph may also lead into a displayed formula.
    const isCut =
      start + EXCERPT < words.length || (/[\p{Ll},:]$/u.test(shown) && !shown.includes(" · "));
    return `${start ? "… " : ""}${shown}${isCut ? " …" : ""}`;
  }

  function item({ place, passage }, query) {
    const link = new URL(place.address, location);
    link.search = new URLSearchParams({ q: query, at: passage?.id ?? "" });
    const source = place.kind === "page" ? "" : place.page;
    const title = passage?.is_solution ? `${place.title}: solution` : place.title;
    const context = make(
      "p",
      { className: "context" },
      ...withMaths(passage ? excerpt(passage.text, Words.sought(query)) : ""),
    );
    Words.highlight(context, Words.sought(query));
    return make(
      "li",
      {},
      make("a", { href: link }, ...withMaths(title)),
      " ",
      make("small", {}, source),
      context,
    );
  }

  const typed = new URLSearchParams(location.search).get("q")?.trim() ?? "";
  for (const field of document.querySelectorAll("input[name=q]")) field.value = typed;
  if (!typed) {
    status.textContent = "Type a term, a symbol such as beta, or a number such as Exercise 3.3.";
    document.querySelector(".bd-search-container input").focus();
    return;
  }
  document.title = `${typed} — ${document.title}`;

  const { query, results } = search(typed);
  if (query !== typed || !results.length) status.append(`Nothing was found for “${typed}”. `);
  if (results.length) {
    status.append(`${results.length} result${results.length > 1 ? "s" : ""} for “${query}”.`);
  } else {
    status.append(
      "Try fewer words, or look through the ",
      make("a", { href: "book/glossary.html" }, "glossary"),
      ". Code is not searched.",
    );
  }

  more.onclick = () => {
    const items = results.splice(0, AT_ONCE).map((result) => item(result, query));
    list.append(...items);
    if (document.activeElement === more) items[0].firstChild.focus();
    more.hidden = !results.length;
    MathJax.startup.promise.then(() => MathJax.typesetPromise(items));
  };
  more.onclick();
});
