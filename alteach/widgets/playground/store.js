// Keeps a playground's games in the browser. docs/formats.md describes the record.

const VERSION = 1;

class Store {
  // races[problem][start] is a race. The key has a digest of them, so that moves are never
  // replayed on other dots.
  constructor(key, races) {
    this.key = key;
    this.races = races;
    this.record = { version: VERSION, problem: 0, start: 0, hint: "", games: {} };
    this.trouble = "";
  }

  load() {
    let text;
    try {
      text = localStorage.getItem(this.key);
    } catch {
      return; // save() will say so, once there is a game to lose
    }
    if (text === null) return;
    try {
      const record = JSON.parse(text);
      this.isNewer = record.version > VERSION;
      if (!this.isSound(record)) throw new TypeError();
      this.record = record;
    } catch {
      this.trouble = this.isNewer
        ? "A newer edition of the book has games stored here, so this one will not be kept."
        : "The stored games could not be read, so these are new.";
    }
  }

  save() {
    if (this.isNewer) return;
    try {
      localStorage.setItem(this.key, JSON.stringify(this.record));
      this.trouble = "";
    } catch {
      this.trouble = "This browser will not store the game, so a reload will lose it.";
    }
  }

  // This may also throw, if the record has another shape altogether.
  isSound({ version, problem, start, hint, games }) {
    const canPlay = (rows, race) =>
      rows.length <= race.budget &&
      rows.every((row) => Number.isInteger(row) && row in race.pool.y) &&
      new Set([...race.start, ...rows]).size === race.start.length + rows.length;
    const isGame = ([name, { bought, cleared }]) => {
      const [problem, start] = name.split("/");
      return [bought, cleared].every((rows) => canPlay(rows, this.races[problem][start]));
    };
    return (
      version === VERSION &&
      this.races[problem][start].pool &&
      ["", "SIMPLE", "KFF"].includes(hint) &&
      games instanceof Object &&
      Object.entries(games).every(isGame)
    );
  }

  get game() {
    const { problem, start, games } = this.record;
    return new Game(this.races[problem][start], games[`${problem}/${start}`]);
  }

  keep({ bought, cleared }) {
    const { problem, start, games } = this.record;
    games[`${problem}/${start}`] = { bought, cleared };
    this.save();
  }
}
