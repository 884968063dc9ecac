// What the playground says. A piece of news is a headline and a sentence.

const HINTS = {
  SIMPLE: "SIMPLE likes the dots that the model is least sure of. The star is its choice.",
  KFF: "KFF likes the dots farthest from every label. The star is its choice.",
};
const AFTERWARDS =
  "The small dots now show their true classes. One run can mislead: try another start.";
const LABELLED = ["That one has its label already.", "Choose a grey dot."];

const shapeOf = (value) => (value > 0 ? "square" : "circle");
const listed = (words) =>
  [words.slice(0, -1).join(", "), last(words)].filter(Boolean).join(" and ");

// "only" is the one shape that the model sees everywhere, if it has no boundary.
function news({ race, steps, now, spent, cleared }, only) {
  if (!spent && cleared.length)
    return ["Back at the start.", "Click a grey dot, or press Undo to get your game back."];
  if (!spent) return ["Click a grey dot to buy its label.", race.clue];
  const row = last(now.labelled);
  const before = steps[spent - 1];
  const shape = shapeOf(race.pool.y[row]);
  const expected = shapeOf(before.f(race.pool.X[row])) === shape;
  const other = only === "circle" ? "square" : "circle";
  return [
    `A ${shape}${expected ? ", as expected." : ": a surprise!"}`,
    only
      ? `No boundary left: ${only}s outvote ${other}s. Try beside a ${other}.`
      : `Your accuracy went from ${percent(before.accuracy)} to ${percent(now.accuracy)}.`,
  ];
}

function verdict(standings) {
  const you = standings.find((racer) => racer.name === "You");
  const rivals = standings.filter((racer) => racer !== you);
  const results = Object.entries({ beat: 1, "tied with": 0, "lost to": -1 }).flatMap(
    ([verb, sign]) => {
      const names = rivals
        .filter(({ place }) => Math.sign(place - you.place) === sign)
        .map(({ name }) => name);
      return names.length ? `You ${verb} ${listed(names)}.` : [];
    },
  );
  const place = ["first", "second", "third", "fourth", "fifth"][you.place - 1];
  return [`You came ${you.tied ? "joint " : ""}${place}.`, results.join(" ")];
}
