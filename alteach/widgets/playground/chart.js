// The race, as a chart and a table. The chart is placed in percentages, so that it takes
// any shape while its text and lines keep their size.

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const racerLook = ({ name, colour }) =>
  `class="racer ${name}" style="--colour:${colour ? themed(colour) : "var(--ink)"}"`;

function drawRace({ race: { budget, ceiling }, over }, standings) {
  // The scale closes in as the race tightens. At the end it shows all that deficiency counts.
  const counted = ({ accuracy }) => [...accuracy.slice(1).slice(over ? 0 : -10), last(accuracy)];
  const depth = 100 - 100 * Math.min(...standings.flatMap(counted));
  const step = [5, 10, 20, 25].find((each) => 4 * each >= depth);
  const range = step * Math.max(2, Math.ceil(depth / step));
  const x = (spent) => (100 * spent) / budget;
  const y = (share) => (100 * (100 - 100 * share)) / range;
  const points = ({ accuracy }) => accuracy.map((share, spent) => [x(spent), y(share)]);
  const rule = (at, kind) => `<line class="${kind}" x2="100%" y1="${at}%" y2="${at}%"/>`;

  let axes = "";
  for (let at = 100; at >= 100 - range; at -= step) {
    axes += `${rule(y(at / 100), "grid")}
      <text y="${y(at / 100)}%" dx="-.5em" dy=".35em" text-anchor="end">${at}%</text>`;
  }
  for (const spent of new Set([0, budget])) {
    axes += `<text x="${x(spent)}%" y="100%" dy="1.3em" text-anchor="middle">${spent}</text>`;
  }

  const you = standings.find((racer) => racer.name === "You");
  const racers = [...standings.filter((racer) => racer !== you).reverse(), you];
  const yours = points(you).slice(1);
  const area = [[x(1), y(ceiling)], ...yours, [x(yours.length), y(ceiling)]];
  const curve = (racer) =>
    `<g ${racerLook(racer)}><polyline points="${points(racer).join(" ")}"/></g>`;
  const head = (racer) => {
    const [across, down] = last(points(racer));
    return `<svg ${racerLook(racer)} x="${across}%" y="${down}%" width=".33em" height=".33em"
      viewBox="0 0 1 1">${mark(racer.marker, [0, 0], 1, "head")}</svg>`;
  };
  return `${axes}<svg viewBox="0 0 100 100" preserveAspectRatio="none">
      <polygon class="area" points="${area.join(" ")}"/>${racers.map(curve).join("")}</svg>
    ${rule(y(ceiling), "ceiling")}${racers.map(head).join("")}`;
}

function drawStanding(racer) {
  const { name, marker, place, tied, accuracy, deficiency } = racer;
  const rank = deficiency === undefined ? "" : `${tied ? "=" : ""}${place}`;
  return `<tr ${racerLook(racer)}>
    <td class="place"><span>${rank}</span><svg viewBox="-12 -6 24 12" aria-hidden="true">
      <polyline points="-12,0 12,0"/>${mark(marker, [0, 0], 4.6, "head")}</svg></td>
    <th scope="row">${name}</th>
    <td class="accuracy">${percent(last(accuracy))}</td>
    <td>${deficiency?.toFixed(2) ?? "–"}</td></tr>`;
}
