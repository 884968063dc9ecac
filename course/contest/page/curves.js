// Lets the reader choose up to four rows, and charts them with Random on every set.
const { sets, rows } = JSON.parse(document.getElementById("data").textContent);
const LABELS = ["Show", "Beside", "And", "And also"];
const COLOURS = ["#AA3399", "#8C510A", "#332288", "#44AA99"]; // a rival keeps the book's colour
const random = rows.find((row) => !row.rank && row.name === "Random");

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function menu(slot, start) {
  const select = element("select", ...(slot ? [new Option("nobody", "")] : []));
  rows.forEach((row, at) => {
    const title = row.rank ? `${row.rank}. ${row.name}` : `${row.name} (rival)`;
    if (row !== random || !slot) select.add(new Option(title, at, false, row === start));
  });
  select.addEventListener("change", draw);
  document.getElementById("choices").append(element("label", LABELS[slot], select));
  return select;
}

function figure(set, at, shown) {
  const curves = shown.map(({ row, look }) => ({
    means: row.means[at],
    errors: row.errors[at],
    ...look,
  }));
  const keys = shown.map(({ row, look }) =>
    element(
      "li",
      legendKey(look),
      element("span", row.name),
      element("span", row.deficiencies[at]),
    ),
  );
  const description = `Learning curves on ${set.title}. The deficiencies are listed below.`;
  return element(
    "figure",
    element("h3", set.title),
    chart(curves, set.ceiling, description),
    element("ul", ...keys),
  );
}

function draw() {
  const chosen = menus.map((select) => rows[select.value]);
  const shown = chosen
    .map((row, slot) => ({ row, look: { colour: row?.colour ?? COLOURS[slot], slot } }))
    .filter(({ row }, slot) => row && row !== random && chosen.indexOf(row) === slot);
  shown.push({ row: random, look: { colour: random.colour } });
  document
    .getElementById("charts")
    .replaceChildren(...sets.map((set, at) => figure(set, at, shown)));
  const { name, overall, ties } = chosen[0];
  const tied = ties.map((at) => rows[at].name).join(", ") || "nobody";
  document
    .getElementById("about")
    .replaceChildren(element("b", name), ` has ${overall}, and ties with ${tied}.`);
}

const bestEntry = rows.find((row) => row.rank);
const bestRival = rows.find((row) => !row.rank && row !== random);
const menus = [bestEntry ?? bestRival, bestRival, null, null].map((start, slot) =>
  menu(slot, start),
);
for (const link of document.querySelectorAll("a[data-row]"))
  link.addEventListener("click", () => {
    menus[0].value = link.dataset.row;
    draw();
  });
draw();
