// The rules of the game, on one of the races that race.py describes. Nothing here draws.

const last = (list) => list[list.length - 1]; // Safari 15 has no at()

class Game {
  // "cleared" is what Reset took away, and Undo can bring back.
  constructor(race, { bought = [], cleared = [] } = {}) {
    this.race = race;
    this.cleared = cleared;
    this.steps = [this.step(race.start)];
    for (const row of bought) this.buy(row);
  }

  step(labelled) {
    const { pool, test, svm } = this.race;
    const f = fitSvm(
      labelled.map((row) => pool.X[row]),
      labelled.map((row) => pool.y[row]),
      svm,
    );
    const hits = test.X.filter((x, i) => (f(x) > 0 ? 1 : -1) === test.y[i]).length;
    // Rounded as the rivals' are, so that copying one of them ties with it.
    return { labelled, f, accuracy: Number((hits / test.X.length).toFixed(8)) };
  }

  get now() {
    return last(this.steps);
  }
  get bought() {
    return this.now.labelled.slice(this.race.start.length);
  }
  get spent() {
    return this.steps.length - 1;
  }
  get over() {
    return this.spent === this.race.budget;
  }
  get rows() {
    return [...this.race.pool.X.keys()];
  }
  get unlabelled() {
    return this.rows.filter((row) => !this.now.labelled.includes(row));
  }

  canBuy(row) {
    return row !== undefined && !this.over && !this.now.labelled.includes(row);
  }
  buy(row) {
    this.steps.push(this.step([...this.now.labelled, row]));
  }

  undo() {
    if (this.spent) this.steps.pop();
    else for (const row of this.cleared.splice(0)) this.buy(row);
  }

  reset() {
    if (this.spent) this.cleared = this.bought;
    this.steps.length = 1;
  }

  // The unlabelled rows, in the order in which SIMPLE or KFF would like their labels.
  ranking(strategy) {
    const { X } = this.race.pool;
    const { f, labelled } = this.now;
    const score = {
      SIMPLE: (x) => -Math.abs(f(x)),
      // Plain distances rank rows as kernel distances do.
      KFF: (x) => Math.min(...labelled.map((row) => squaredDistance(x, X[row]))),
    }[strategy];
    const scores = X.map(score);
    return this.unlabelled.sort((a, b) => scores[b] - scores[a]);
  }

  // The one of these rows that is nearest to a point, if any is within reach.
  nearest(point, reach = Infinity, rows = this.unlabelled) {
    const gap = (row) => squaredDistance(this.race.pool.X[row], point);
    return rows.filter((row) => gap(row) <= reach ** 2).sort((a, b) => gap(a) - gap(b))[0];
  }

  // The reader and the rivals, each as far as the reader has got, with the leader first.
  // Deficiency is rounded as it is shown, so that those who look tied are tied.
  get standings() {
    const { rivals, ceiling } = this.race;
    const you = { name: "You", marker: "o", accuracy: this.steps.map((step) => step.accuracy) };
    const soFar = (racer) => racer.accuracy.slice(0, this.steps.length);
    const area = (racer) =>
      soFar(racer)
        .slice(1)
        .reduce((sum, value) => sum + ceiling - value, 0);
    const unit = area(rivals.find((rival) => rival.name === "Random"));
    const racers = [you, ...rivals].map((racer) => ({
      ...racer,
      accuracy: soFar(racer),
      deficiency: unit > 0 ? Math.round((100 * area(racer)) / unit) / 100 : undefined,
    }));
    for (const racer of racers) {
      racer.place = 1 + racers.filter((other) => other.deficiency < racer.deficiency).length;
      racer.tied = racers.some((other) => other !== racer && other.deficiency === racer.deficiency);
    }
    return racers.sort((a, b) => a.place - b.place);
  }
}
