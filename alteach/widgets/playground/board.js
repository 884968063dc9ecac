// The board as SVG. The colours are left to look.css, so a change of theme needs no redraw.

const EDGE = 1.1; // the board shows the features from −EDGE to EDGE
const CELLS = 88;
const MARKER = 3.7; // a label's radius, in hundredths
const STAR = 7;
const SHAPES = {
  o: "M-1 0a1 1 0 0 0 2 0a1 1 0 0 0-2 0",
  s: "M-.9-.9h1.8v1.8h-1.8z",
  "^": "M0-1.2 1.15.9h-2.3z",
  D: "M0-1.25 1.25 0 0 1.25-1.25 0z",
  x: "M-1-.6-.6-1 0-.4.6-1 1-.6.4 0 1 .6.6 1 0 .4-.6 1-1 .6-.4 0z",
  star: "M0-1 .24-.33.95-.31.38.12.59.81 0 .4-.59.81-.38.12-.95-.31-.24-.33z",
};

const onBoard = ([x, y]) => [(100 * x).toFixed(2), (-100 * y).toFixed(2)];

// A colour from the palette, which the dark theme brightens.
function themed(hex) {
  const channels = hex.match(/\w\w/g).map((pair) => parseInt(pair, 16));
  return `rgb(${channels.map((level) => `calc(${level} * var(--brightness))`)})`;
}

function mark(shape, place, size, classes, style = "") {
  const transform = `translate(${place}) scale(${size})`;
  return `<path class="${classes}" style="${style}" d="${SHAPES[shape]}" transform="${transform}"/>`;
}

// Marching squares: the region in which f is positive, and its boundary.
function traceModel(f) {
  const ticks = Array.from({ length: CELLS + 1 }, (_, i) => EDGE * ((2 * i) / CELLS - 1));
  const grid = ticks.map((x) => ticks.map((y) => [x, y, f([x, y])]));
  let region = "",
    boundary = "";
  for (let i = 0; i < CELLS; i++) {
    for (let j = 0; j < CELLS; j++) {
      const corners = [grid[i][j], grid[i + 1][j], grid[i + 1][j + 1], grid[i][j + 1]];
      const inside = [],
        crossings = [];
      corners.forEach((a, k) => {
        const b = corners[(k + 1) % 4];
        if (a[2] > 0) inside.push(onBoard(a));
        if (a[2] > 0 !== b[2] > 0) {
          const t = a[2] / (a[2] - b[2]);
          crossings.push(onBoard([a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1])]));
          inside.push(last(crossings));
        }
      });
      if (inside.length) region += `M${inside.join(" ")}z`;
      while (crossings.length) boundary += `M${crossings.splice(0, 2).join(" ")}`;
    }
  }
  return { region, boundary };
}

// The pool. A dot shows its class only once it is bought, or when the game is over.
function drawPool(game, ranking) {
  const { X, y } = game.race.pool;
  const known = (row, size, classes) =>
    mark(
      y[row] > 0 ? "s" : "o",
      onBoard(X[row]),
      size,
      `${classes} ${y[row] > 0 ? "square" : "circle"}`,
    );
  const unknown = (row) => mark("o", onBoard(X[row]), 1.5, "dot");
  const glow = (row, place) =>
    mark("o", onBoard(X[row]), 4.5, "glow", `opacity:${0.85 * (1 - place / ranking.length) ** 7}`);
  const newest = last(game.bought);
  return [
    ...ranking.map(glow),
    ...game.unlabelled.map((row) => (game.over ? known(row, 1.5, "revealed") : unknown(row))),
    ...game.now.labelled.map((row) =>
      known(row, MARKER, row === newest ? "bought newest" : "bought"),
    ),
    ...ranking.slice(0, 1).map((row) => mark("star", onBoard(X[row]), STAR, "star")),
  ].join("");
}

function drawRing(game, row) {
  return row === undefined ? "" : mark("o", onBoard(game.race.pool.X[row]), 5, "ring");
}
