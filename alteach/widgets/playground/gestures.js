// Turns clicks, taps and keys on the board into purchases, and only those that were meant.

const REACH = 0.16; // a finger may miss its dot by this much
// A second click this soon (ms) and this near (px) is the rest of a double click.
const DOUBLE = { mouse: { time: 500, gap: 5 }, finger: { time: 400, gap: 16 } };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

class Pointer {
  constructor(playground) {
    this.playground = playground;
    const board = playground.part("board");
    board.onpointerdown = (event) => (this.isMouse = event.pointerType === "mouse");
    board.onpointermove = (event) =>
      this.hover(event.pointerType === "touch" ? undefined : this.under(event));
    board.onpointerleave = () => this.hover(undefined);
    board.onclick = (event) => this.click(event);
  }

  click(event) {
    const { time, gap } = this.isMouse ? DOUBLE.mouse : DOUBLE.finger;
    const before = this.lastClick;
    this.lastClick = event;
    const isDouble =
      before &&
      event.timeStamp - before.timeStamp < time &&
      Math.hypot(event.clientX - before.clientX, event.clientY - before.clientY) <= gap;
    if (!isDouble) this.playground.buy(this.under(event));
  }

  // The row that a click here means, labelled or not: the mark on top, or else the nearest.
  under({ clientX, clientY }) {
    const { game, ranking } = this.playground;
    const { X, y } = game.race.pool;
    // Unlike getScreenCTM, this allows for a scaled slide in every browser.
    const { left, top, width, height } = this.playground.part("plane").getBoundingClientRect();
    const point = [(2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height].map(
      (share) => EDGE * share,
    );
    const covers = (row) => {
      const [across, up] = X[row].map((value, axis) => 100 * Math.abs(value - point[axis]));
      return (y[row] > 0 ? Math.max(across, up) : Math.hypot(across, up)) <= MARKER;
    };
    const starBody = (0.6 * STAR) / 100;
    return (
      game.nearest(point, starBody, ranking.slice(0, 1)) ??
      game.now.labelled.find(covers) ??
      game.nearest(point, REACH, game.rows)
    );
  }

  hover(row) {
    const { game } = this.playground;
    this.playground.part("hover").innerHTML = game.canBuy(row) ? drawRing(game, row) : "";
    this.playground.part("board").style.cursor = game.canBuy(row) ? "pointer" : "";
  }
}

// The keys have a cursor of their own, and buy nothing until it shows.
class Keyboard {
  constructor(playground) {
    this.playground = playground;
    this.taken = {};
    const board = playground.part("board");
    board.onkeydown = (event) => this.press(event);
    board.onblur = board.onmousedown = () => this.aim(undefined);
    board.onfocus = () => {
      const byKey = CSS.supports("selector(:focus-visible)") && board.matches(":focus-visible");
      // Going full screen brings the focus here too, and Space must not then buy.
      if (byKey && !playground.hasAttribute("data-presenting")) this.begin();
    };
    playground.shadowRoot.addEventListener("keydown", keepControlsKeys);
  }

  // On the hint's star, or else by the newest label.
  begin() {
    const { game, ranking } = this.playground;
    this.aim(
      game.over
        ? undefined
        : (ranking[0] ?? game.nearest(game.race.pool.X[last(game.now.labelled)])),
    );
  }

  press(event) {
    const { key, repeat } = event;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const isAimed = this.cursor !== undefined;
    const isOurs = key in ARROWS || key === "Enter" || (key === " " && isAimed);
    // A key that is held stays with whoever had it first, even past the end of the game.
    if (!repeat) this.taken[key] = isOurs && !this.playground.game.over;
    if (!this.taken[key]) return;
    event.preventDefault();
    event.stopPropagation();
    if (!isAimed) this.begin();
    else if (key in ARROWS) this.walk(ARROWS[key], event.shiftKey ? 0.3 : 0);
    else if (!repeat) this.playground.buy(this.cursor);
  }

  walk([dx, dy], stride) {
    const { game } = this.playground;
    const { X } = game.race.pool;
    const [x, y] = X[this.cursor];
    // Within 60 degrees of the arrow, so that the cursor crosses gaps instead of skirting them.
    const ahead = game.unlabelled.filter(
      (row) =>
        dx * (X[row][0] - x) + dy * (X[row][1] - y) >
        Math.sqrt(squaredDistance(X[row], [x, y])) / 2,
    );
    this.aim(game.nearest([x + stride * dx, y + stride * dy], Infinity, ahead) ?? this.cursor);
    const [across, up] = X[this.cursor].map((value) => value.toFixed(2));
    this.playground.part("position").textContent = `${across} across, ${up} up`;
  }

  aim(row) {
    this.cursor = row;
    this.playground.part("cursor").innerHTML = drawRing(this.playground.game, row);
    this.playground.part("board").classList.toggle("keyed", row !== undefined);
  }
}

// A deck cannot see into the shadow tree, and would take a button's keys for its own.
function keepControlsKeys(event) {
  const { key, repeat, target } = event;
  const isButtons = target.matches("button") && (key === "Enter" || key === " ");
  const isRadios = target.matches("input") && (key in ARROWS || key === " ");
  if (isButtons || isRadios) event.stopPropagation();
  if (isButtons && repeat) event.preventDefault(); // or a held Enter would undo the whole game
}
