// Orders PLACES for a query: first those that it names, then those whose prose has its words.
// book/_ext/search_places.py says what a place is.
const rank = (() => {
  const DEFINITIONS = ["term", "other name", "symbol"];
  // Best first. Beside the kinds of place, there are three ways of being named.
  const TIERS = [
    "as in code",
    "numbered",
    "equation",
    ...DEFINITIONS,
    "in a definition",
    "by a definition's link",
    "page",
    "api",
    "section",
  ];
  // Pages that mention much, and teach little.
  const ASIDES = /\/(bibliography|instructors|demos|differences|notation|welcome)\.html/;

  // Without its spaces, so that "look-ahead", "look ahead" and "lookahead" are one name.
  const keyOf = (text) => Words.of(text).join("");
  // Of the formulas, only a lone letter has a name.
  const isNameable = (name) => !Words.MATHS.test(name) || /^\\\(\\[a-z]+\\\)$/i.test(name);
  const keysOf = (names) => names.filter(isNameable).map(keyOf);
  const pageOf = (address) => address.split("#")[0];

  const passages = PLACES.flatMap((place) => place.passages);
  for (const passage of passages) passage.words = Words.of(passage.text);
  for (const place of PLACES) {
    place.titleWords = Words.of([place.title, ...place.names].join(" "));
    place.pageWords = Words.of(place.page);
    place.keys = place.kind === "api" ? [] : keysOf(place.names);
    place.innerKeys = place.kind === "term" ? keysOf(place.passages[0].stressed) : [];
  }
  const meanLength = passages.reduce((sum, { words }) => sum + words.length, 0) / passages.length;

  /** A place with its best passage: by Okapi BM25, and more for a title, italics or the phrase. */
  function matched(place, rarity, phrase) {
    const { titleWords, pageWords } = place;
    const sought = [...rarity.keys()];
    const hasPhrase = (words) => ` ${words.join(" ")} `.includes(` ${phrase.join(" ")} `);
    let best = { place, passage: place.passages[0], score: 0, hasAll: false };
    for (const passage of place.passages) {
      const { words, stressed, is_solution } = passage;
      if (!sought.some((word) => words.includes(word) || titleWords.includes(word))) continue;
      let [score, hasAll] = [0, true];
      for (const [word, weight] of rarity) {
        const count = words.filter((each) => each === word).length;
        const inText = (2.2 * count) / (count + 0.6 + (0.6 * words.length) / meanLength);
        const worth = inText + titleWords.includes(word) + 0.5 * pageWords.includes(word);
        score += weight * worth;
        hasAll &&= worth > 0;
      }
      score *= 1 + hasPhrase(words) + stressed.map(Words.of).some(hasPhrase);
      score *= (is_solution ? 0.3 : 1) * (ASIDES.test(place.address) ? 0.5 : 1);
      if ((hasAll - best.hasAll || score - best.score) > 0)
        best = { place, passage, score, hasAll };
    }
    // A place that is all about the words is read from where they first come.
    if (best.score && hasPhrase(Words.of(place.title)))
      best.passage = place.passages.find(({ words }) => hasPhrase(words)) ?? best.passage;
    return best;
  }

  /** The tier of each place that the query names, but for the API's. */
  function namedInBook(query, matches) {
    const keys = [query, Words.topic(query)].map(keyOf);
    const isAsked = (key) => keys.includes(key);
    const named = PLACES.filter((place) => place.keys.some(isAsked));
    const inner = PLACES.filter((place) => place.innerKeys.some(isAsked));
    const tiers = new Map([
      ...inner.map((place) => [place, "in a definition"]),
      ...named.map((place) => [place, place.kind]),
    ]);
    const links = named.flatMap((place) => place.taught_at);
    for (const link of links.length ? links : inner.flatMap((place) => place.taught_at)) {
      // A link to a chapter, or to its exercises, may stop short of the words.
      const near = matches.filter(({ place }) => pageOf(place.address) === pageOf(link));
      const linked = near.find(({ place }) => place.address === link);
      const taught = linked?.score ? linked : (near.find(({ hasAll }) => hasAll) ?? linked);
      if (taught) tiers.set(taught.place, "by a definition's link");
    }
    return tiers;
  }

  /** An API object comes first if it is spelt as in code, unless the glossary spells it so too. */
  function namedInApi(query) {
    const isSame = (name) => name.toLowerCase() === query.toLowerCase();
    const isTerm = PLACES.some(({ kind, names }) => kind === "term" && names.some(isSame));
    const ending = `.${query.replace(/\(\)$/, "")}`;
    const named = PLACES.filter(
      ({ kind, title }) =>
        kind === "api" && `.${title}`.toLowerCase().endsWith(ending.toLowerCase()),
    );
    const exact = named.filter(({ title }) => `.${title}`.endsWith(ending));
    if (exact.length && !isTerm) return exact.map((place) => [place, "as in code"]);
    // Otherwise only the outermost stays near the top: the function, and not three methods too.
    named.sort((a, b) => a.title.split(".").length - b.title.split(".").length);
    return named.slice(0, 1).map((place) => [place, "api"]);
  }

  return (query) => {
    const words = Words.sought(query);
    if (!words.length) return [];
    const holders = (word) => passages.filter((passage) => passage.words.includes(word)).length;
    const rarity = new Map(
      words.map((word) => [word, Math.log(passages.length / (holders(word) + 1) + 1)]),
    );
    const phrase = Words.of(Words.topic(query));
    const matches = PLACES.map((place) => matched(place, rarity, phrase));
    matches.sort((a, b) => b.score - a.score);

    const tiers = new Map([...namedInBook(query, matches), ...namedInApi(query)]);
    const tierOf = ({ place }) =>
      tiers.has(place) ? TIERS.indexOf(tiers.get(place)) : TIERS.length + (place.kind === "api");
    // An equation borrows its passage from its section, which is listed already.
    return matches
      .filter(({ place, hasAll }) => tiers.has(place) || (hasAll && place.kind !== "equation"))
      .sort((a, b) => tierOf(a) - tierOf(b));
  };
})();
