// The <alteach-playground> element, which joins the game, its picture and its controls.

const NARROW = 600; // px

class Playground extends HTMLElement {
  connectedCallback() {
    // JupyterLab detaches cells that scroll out of view, and presenting moves the element.
    if (!this.shadowRoot) this.build();
    for (const type of ["storage", "pageshow"]) addEventListener(type, this.catchUp);
  }

  disconnectedCallback() {
    for (const type of ["storage", "pageshow"]) removeEventListener(type, this.catchUp);
  }

  // Another tab may have played on, even while this page waited behind Back.
  catchUp = ({ key, persisted }) => {
    if ((key === this.store.key || persisted) && !this.store.trouble) this.restore();
  };

  part(id) {
    return this.shadowRoot.getElementById(id);
  }

  build() {
    const { races, classes, digest } = JSON.parse(this.dataset.game);
    const starts = races.map((race) =>
      [{}, ...(race.otherStarts ?? [])].map((start) => ({ ...race, ...start })),
    );
    const twins = [...document.querySelectorAll(this.localName)].filter(
      (other) => other.dataset.game === this.dataset.game,
    );
    this.store = new Store(
      `alteach-playground:${digest}:${twins.indexOf(this)}:${location.pathname}`,
      starts,
    );

    this.attachShadow({ mode: "open" }).innerHTML = TEMPLATE;
    this.part("game").style.cssText =
      `--circle:${themed(classes[0])}; --square:${themed(classes[1])}`;
    const radio = (name) => (title, i) =>
      `<label><input type="radio" name="${name}" value="${i}"><span>${title}</span></label>`;
    this.part("problems").innerHTML = races
      .map((race) => race.title)
      .map(radio("problem"))
      .join("");
    this.part("starts").innerHTML += starts[0]
      .map((_, i) => i + 1)
      .map(radio("start"))
      .join("");
    this.part("runs").textContent = races[0].randomRuns;
    this.listen();
    this.restore();
    this.fit();
  }

  listen() {
    this.pointer = new Pointer(this);
    this.keyboard = new Keyboard(this);
    this.part("undo").onclick = () => this.play(() => this.game.undo());
    this.part("reset").onclick = () => this.play(() => this.game.reset());
    this.shadowRoot.addEventListener("change", ({ target: { name, value } }) => {
      this.store.record[name] = name === "hint" ? value : Number(value);
      this.store.save();
      this.game = this.store.game;
      this.draw();
    });
    new ResizeObserver(() => this.fit()).observe(this.part("ruler"));
    // JupyterLab would take the arrow keys and Enter, and move the focus to the cell.
    this.dataset.lmSuppressShortcuts = "true";
    this.addEventListener("mousedown", (event) => event.stopPropagation());
  }

  // Safari 15 has no container queries, so layout.css is told the size of the box.
  fit() {
    const { clientWidth: width, clientHeight: height } = this.part("ruler");
    const { style, dataset } = this.part("game");
    style.setProperty("--width", `${width}px`);
    style.setProperty("--height", `${height}px`);
    if (this.hasAttribute("data-presenting")) dataset.layout = width < height ? "narrow" : "stage";
    else dataset.layout = width < NARROW ? "narrow" : "column";
  }

  restore() {
    this.store.load();
    for (const input of this.shadowRoot.querySelectorAll("input")) {
      input.checked = input.value === String(this.store.record[input.name]);
    }
    this.game = this.store.game;
    this.draw();
  }

  buy(row) {
    if (this.game.canBuy(row)) this.play(() => this.game.buy(row));
    else if (row !== undefined && !this.game.over) this.announce(LABELLED);
  }

  play(move) {
    move();
    this.store.keep(this.game);
    this.draw();
  }

  announce([headline, sentence]) {
    this.part("news").innerHTML = `<b>${headline}</b> ${sentence}`;
  }

  draw() {
    const { game, store } = this;
    const { standings } = game;
    const hint = game.over ? "" : store.record.hint;
    this.ranking = hint ? game.ranking(hint) : [];
    const { region, boundary } = traceModel(game.now.f);
    const only = boundary ? undefined : shapeOf(game.now.f([0, 0]));
    this.part("region").setAttribute("d", region);
    this.part("boundary").setAttribute("d", boundary);
    this.part("pool").innerHTML = drawPool(game, this.ranking);
    this.part("tints").hidden = Boolean(only);
    this.part("one-tint").textContent = only ? `The model calls every dot a ${only}.` : "";
    this.part("curves").innerHTML = drawRace(game, standings);
    this.part("standings").innerHTML = standings.map(drawStanding).join("");
    const left = game.race.budget - game.spent;
    this.part("left").textContent = left;
    this.part("unit").textContent = left === 1 ? "label left" : "labels left";
    this.announce(game.over ? verdict(standings) : news(game, only));
    this.part("advice").textContent = game.over ? AFTERWARDS : (HINTS[hint] ?? "");
    this.part("trouble").textContent = store.trouble;
    // Not "disabled", which would drop the keyboard's focus.
    this.part("undo").setAttribute("aria-disabled", !game.spent && !game.cleared.length);
    this.part("reset").setAttribute("aria-disabled", !game.spent);
    this.pointer.hover(undefined);
    if (this.keyboard.cursor !== undefined) this.keyboard.begin();
  }
}

if (!customElements.get("alteach-playground"))
  customElements.define("alteach-playground", Playground);
