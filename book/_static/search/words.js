// What counts as the same word, for the search page and for the page that a result opens.
// Stemmer and stopwords are Sphinx's, from language_data.js.
const Words = (() => {
  // A number such as 3.3 or A.1, a Greek letter, or a run of other letters. So EXP3 is "exp 3".
  const WORD =
    /(?:\b[a-z]|\d+)(?:\.\d+)+|\d+|\p{sc=Greek}|\p{sc=Latin}+(?:['’]s\b)?|[^\P{L}\p{sc=Latin}]+/giu;
  const MATHS = /(\\\(.*?\\\))/;
  const QUESTION =
    /^(?:what(?:['’]s| is| are| does)|how does|define|definition of) (?:an? |the )?(.+?)(?: mean| work)?\??$/i;
  const GREEK = `alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi
    rho sigma sigma tau upsilon phi chi psi omega`.split(/\s+/);
  const SAME = new Map([
    ...GREEK.map((name, at) => [String.fromCharCode("α".charCodeAt(0) + at), name]),
    ...Object.entries({ ch: "chapter", eq: "equation", ex: "exercise", fig: "figure" }),
    ...Object.entries({ varepsilon: "epsilon", matrices: "matrix", criteria: "criterion" }),
  ]);
  const stems = new Map();

  function stem(word) {
    if (!stems.has(word)) {
      const plain = word
        .normalize("NFKD")
        .toLowerCase()
        .replace(/\p{M}|['’]s$/gu, "");
      // American spellings are the book's too.
      const spelt = (SAME.get(plain) ?? plain)
        .replace(/(...)is(?=e|ing|ation)/, "$1iz")
        .replace(/(...)our/, "$1or")
        .replace("center", "centre")
        .replace(/ced$/, "ce"); // or the stemmer parts "imbalanced" from "imbalance"
      stems.set(word, new Stemmer().stemWord(spelt));
    }
    return stems.get(word);
  }

  // Of a formula only the Greek letters count, so that "frac" and "top" find nothing in it.
  function inMaths(formula) {
    const named = formula.normalize("NFKD").match(/[a-z]+|\p{sc=Greek}/giu) ?? [];
    return named.map(stem).filter((word) => GREEK.some((name) => stem(name) === word));
  }

  const inProse = (text) => (text.match(WORD) ?? []).map(stem);

  /** The stems of a text's words, in order. */
  const of = (text) =>
    text.split(MATHS).flatMap((part, at) => (at % 2 ? inMaths(part) : inProse(part)));

  /** "What does regret mean?" is about "regret". */
  const topic = (query) => query.match(QUESTION)?.[1] ?? query;

  /** The stems that say what a query is about. */
  function sought(query) {
    const idle = [...stopwords, ...inProse("what why how when which does do an i")];
    const all = inProse(topic(query));
    const telling = all.filter((word) => !idle.includes(word));
    return [...new Set(telling.length ? telling : all)];
  }

  /** Highlight these stems in an element. A formula is highlighted whole, or it would break. */
  function highlight(element, words) {
    const isSought = (word) => words.includes(word);
    for (const node of [...element.childNodes]) {
      if (node.nodeType === Node.TEXT_NODE) {
        for (const found of [...node.data.matchAll(WORD)].reverse()) {
          if (!isSought(stem(found[0]))) continue;
          const range = new Range();
          range.setStart(node, found.index);
          range.setEnd(node, found.index + found[0].length);
          range.surroundContents(
            Object.assign(document.createElement("span"), { className: "highlighted" }),
          );
        }
      } else if (node.matches?.("span.math")) {
        node.classList.toggle("highlighted", inMaths(node.textContent).some(isSought));
      } else if (node.matches?.(":not(div.math, div.cell, .run-box, script, style)")) {
        highlight(node, words);
      }
    }
  }

  return { MATHS, of, topic, sought, highlight };
})();
