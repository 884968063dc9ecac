// One set's learning curves, as SVG. Accuracies are in hundredths of a percent.
const PLOT = { left: 58, right: 306, top: 10, bottom: 190 };
const SHAPES = [
  "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  "M-4-4h8v8h-8z",
  "M0-5L5 4H-5z",
  "M0-5L5 0 0 5-5 0z",
];

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const through = (points) => `M${points.map((point) => point.join(" ")).join("L")}`;

// A line, with its slot's marker at some of its points. With no slot, it is dashed.
function stroke(points, marked, { colour, slot }) {
  const look = { stroke: colour, "stroke-width": slot === 0 ? 3 : 1.8, fill: "none" };
  if (slot === undefined)
    return shape("path", { d: through(points), ...look, "stroke-dasharray": "6 4" });
  const marker = ([x, y]) =>
    shape("path", { d: SHAPES[slot], transform: `translate(${x} ${y})`, fill: colour });
  return shape("g", {}, shape("path", { d: through(points), ...look }), ...marked.map(marker));
}

function legendKey(look) {
  const points = [1, 16, 31].map((x) => [x, 6]);
  return shape(
    "svg",
    { viewBox: "0 0 32 12", "aria-hidden": true },
    stroke(points, [points[1]], look),
  );
}

// Each of `curves` has means, errors, a colour and perhaps a slot. The first lies on top.
function chart(curves, ceiling, description) {
  const edge = ({ means, errors }, side) => means.map((mean, at) => mean + side * errors[at]);
  const all = [ceiling, ...curves.flatMap((curve) => [...edge(curve, -1), ...edge(curve, 1)])];
  const [low, high] = [Math.min(...all) - 50, Math.max(...all) + 50];
  const count = curves[0].means.length;
  const x = (query) => PLOT.left + ((PLOT.right - PLOT.left) * query) / count;
  const y = (value) => PLOT.bottom - ((PLOT.bottom - PLOT.top) * (value - low)) / (high - low);
  const points = (values) => values.map((value, at) => [x(at + 1), y(value)]);
  const text = (words, x, y, anchor = "middle", more = {}) =>
    shape("text", { x, y, "text-anchor": anchor, ...more }, words);
  const across = (value, look) =>
    shape("path", { d: `M${PLOT.left} ${y(value)}H${PLOT.right}`, ...look });

  const parts = [];
  const step = [100, 200, 500, 1000, 2000].find((each) => (high - low) / each <= 6);
  for (let tick = Math.ceil(low / step) * step; tick <= high; tick += step)
    parts.push(
      across(tick, { stroke: "#e3e6ea" }),
      text(tick / 100, PLOT.left - 5, y(tick) + 6, "end"),
    );
  for (let query = 0; query <= count; query += 10)
    parts.push(text(query, x(query), PLOT.bottom + 19));
  parts.push(
    shape("path", {
      d: `M${PLOT.left} ${PLOT.top}V${PLOT.bottom}H${PLOT.right}`,
      stroke: "#777",
      fill: "none",
    }),
    text("queries", x(count / 2), PLOT.bottom + 37),
    text("test accuracy (%)", -(PLOT.top + PLOT.bottom) / 2, 16, "middle", {
      transform: "rotate(-90)",
    }),
    across(ceiling, { stroke: "#1b1f24", "stroke-dasharray": "2 3" }),
  );
  for (const curve of [...curves].reverse()) {
    const band = [...points(edge(curve, 1)), ...points(edge(curve, -1)).reverse()];
    const line = points(curve.means);
    const marked = line.filter((_, at) => at % 8 === 2 * curve.slot);
    parts.push(
      shape("path", { d: through(band), fill: curve.colour, opacity: 0.13 }),
      stroke(line, marked, curve),
    );
  }
  return shape("svg", { viewBox: "0 0 320 234", role: "img", "aria-label": description }, ...parts);
}
