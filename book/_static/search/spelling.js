/** The query, with each word that the book lacks replaced by the likeliest that it has. */
function respelt(query) {
  const uses = new Map();
  const passages = PLACES.flatMap((place) => place.passages);
  for (const { text } of passages) {
    const prose = text.split(Words.MATHS).filter((_, at) => at % 2 === 0);
    for (const word of prose
      .join(" ")
      .toLowerCase()
      .match(/[a-z]+/g) ?? [])
      uses.set(word, (uses.get(word) ?? 0) + 1);
  }
  const known = new Set([...uses.keys()].flatMap(Words.of));

  return query.replace(/\b[a-z]{4,30}\b/gi, (typed) => {
    const word = typed.toLowerCase();
    if (known.has(Words.of(word)[0])) return typed;
    const cuts = [...word].map((_, at) => [word.slice(0, at), word.slice(at)]);
    // Unfinished, or with one letter missing, wrong, extra, or swapped with the next.
    const slips = cuts.flatMap(([head, tail]) => [
      `${head}.${tail}`,
      `${head}.?${tail.slice(1)}`,
      `${head}${tail.charAt(1)}${tail[0]}${tail.slice(2)}`,
    ]);
    const near = new RegExp(`^(${word}.+|${slips.join("|")})$`);
    const meant = [...uses.keys()].filter((each) => near.test(each));
    const twoWords = cuts.find((halves) =>
      halves.every((half) => half.length > 2 && uses.has(half)),
    );
    return meant.sort((a, b) => uses.get(b) - uses.get(a))[0] ?? twoWords?.join(" ") ?? typed;
  });
}
