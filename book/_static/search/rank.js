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

  const passages = PLACES.flatMap((place) => place.passages);
  for (const passage of passages) passage.words = Words.of(passage.text);
  const meanLength = passages.reduce((sum, { words }) => sum + words.length, 0) / passages.length;

  // Without its spaces, so that "look-ahead", "look ahead" and "lookahead" are one name.
  const keyOf = (text) => Words.of(text).join("");
  // Of the formulas, only a lone letter has a name.
  const isNameable = (name) => !Words.MATHS.test(name) || /^\\\(\\[a-z]+\\\)$/i.test(name);
  const pageOf = (address) => address.split("#")[0];

  /** A place with its best passage: by Okapi BM25, and more for a title, italics or the phrase. */
  function matched(place, rarity, phrase) {
    const titled = Words.of([place.title, ...place.names].join(" "));
    const onPage = Words.of(place.page);
    const hasPhrase = (words) => ` ${words.join(" ")} `.includes(` ${phrase.join(" ")} `);
    let best = { place, passage: place.passages[0], score: 0, hasAll: false };
    for (const passage of place.passages) {
      const { words, stressed, is_solution } = passage;
      if (![...rarity.keys()].some((word) => words.includes(word) || titled.includes(word)))
        continue;
      let [score, hasAll] = [0, true];
      for (const [word, weight] of rarity) {
        const count = words.filter((each) => each === word).length;
        const inText = (2.2 * count) / (count + 0.6 + (0.6 * words.length) / meanLength);
        const worth = inText + titled.includes(word) + 0.5 * onPage.includes(word);
        score += weight * worth;
        hasAll &&= worth > 0;
      }
      score *= 1 + hasPhrase(words) + stressed.map(Words.of).some(hasPhrase);
      score *= (is_solution ? 0.3 : 1) * (ASIDES.test(place.address) ? 0.5 : 1);
      if ((hasAll - best.hasAll || score - best.score) > 0)
        best = { place, passage, score, hasAll };
    }
    return best;
  }

  /** The tier of each place that the query names, but for the API's. */
  function namedInBook(query, matches) {
    const keys = [query, Words.topic(query)].map(keyOf);
    const isAsked = (name) => isNameable(name) && keys.includes(keyOf(name));
    const tiers = new Map();
    for (const place of PLACES) {
      if (place.kind !== "api" && place.names.some(isAsked)) tiers.set(place, place.kind);
      else if (place.kind === "term" && place.passages[0].stressed.some(isAsked))
        tiers.set(place, "in a definition");
    }
    for (const link of [...tiers.keys()].flatMap((place) => place.taught_at)) {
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
    return PLACES.filter(({ kind }) => kind === "api")
      .filter(({ title }) => `.${title}`.toLowerCase().endsWith(ending.toLowerCase()))
      .map((place) => [
        place,
        !isTerm && `.${place.title}`.endsWith(ending) ? "as in code" : "api",
      ]);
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
