// Gives each Labeller its keys and its search, and keeps the focus in it. See labeller_screen.py.
// Every labeller brings a copy, so this stands alone and may be run again.
(() => {
  "use strict";
  if (document.documentElement.hasAttribute("data-alteach-keys")) return;
  document.documentElement.toggleAttribute("data-alteach-keys");

  const ROOT = ".alteach-labeller.widget-box";
  const DOUBLE_CLICK = { ms: 600, pixels: 8 };
  const KEY_NAMES = { ArrowLeft: "←", ArrowRight: "→" };
  const SCROLLS = { ArrowDown: 0.2, ArrowUp: -0.2, PageDown: 0.9, PageUp: -0.9 }; // of a boxful
  const KEPT_ORDERS = 50;

  const ordersOf = new WeakMap();
  let lastClick = { timeStamp: -Infinity };

  const searchOf = (root) => root.querySelector(".alteach-search input");
  const classesOf = (root) => [...root.querySelectorAll(".alteach-classes button")];
  const markOf = (button, kind) => button.className.match(`alteach-${kind}-(\\S+)`)?.[1];
  const goHome = (root) => (searchOf(root) ?? root).focus({ preventScroll: true });

  // Each order names what was on show when it was given, and the kernel holds it to that.
  function send(root, order) {
    const { token } = root.querySelector(".alteach-card").dataset;
    const orders = [...ordersOf.get(root), [String(Math.random()), order, token]];
    ordersOf.set(root, orders.slice(-KEPT_ORDERS));
    const field = root.querySelector(".alteach-orders input");
    field.value = JSON.stringify(orders);
    field.dispatchEvent(new Event("change", { bubbles: true }));
    root.toggleAttribute("data-waiting", true);
  }

  function press(root, button) {
    if (button.disabled) return;
    send(root, markOf(button, "order"));
    if (searchOf(root)?.value) search(root, "");
  }

  function wordsOf(text) {
    const bare = text.normalize("NFKD").replace(/\p{Diacritic}/gu, "");
    return bare.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  }

  // How badly a name fits what was typed. Whole words beat beginnings, which beat middles.
  function misfit(name, typed) {
    if (name === typed.trim()) return -1;
    const [words, wanted] = [wordsOf(name), wordsOf(typed)];
    if (wanted.length === 0) return name.includes(typed.trim()) ? 0 : Infinity;
    const unused = [...words];
    let cost = words[0]?.startsWith(wanted[0]) ? 0 : 0.5;
    for (const part of wanted.sort((a, b) => b.length - a.length)) {
      const whole = unused.indexOf(part);
      const at = whole >= 0 ? whole : unused.findIndex((word) => word.startsWith(part));
      if (at >= 0) unused.splice(at, 1);
      else if (!words.join("").includes(part)) return Infinity;
      cost += whole >= 0 ? 0 : at >= 0 ? 100 : 10000;
    }
    return cost + unused.length;
  }

  // Shows the matches, the best first, and marks the one that Enter would take.
  function search(root, typed, step = 0) {
    const box = searchOf(root);
    if (box.value !== typed) box.value = typed;
    const all = classesOf(root);
    const active = typed.trim() !== "";
    const cost = new Map(all.map((button) => [button, misfit(button.textContent, typed)]));
    const matches = all.filter((button) => active && cost.get(button) < Infinity);
    matches.sort((a, b) => cost.get(a) - cost.get(b));
    const from = step ? matches.findIndex((button) => button.hasAttribute("data-top")) : 0;
    const top = matches.at((from + step) % matches.length);
    for (const button of all) {
      button.style.order = active ? matches.indexOf(button) : "";
      button.style.display = active && !matches.includes(button) ? "none" : "";
      button.toggleAttribute("data-top", button === top);
    }
    root.toggleAttribute("data-searching", active);
    const list = root.querySelector(".alteach-classes");
    list.scrollTop = top ? top.offsetTop - list.clientHeight / 2 : 0;
  }

  // Does what a key means in a labeller, and says whether it means anything.
  function obey(root, { key, target, repeat }) {
    const box = searchOf(root);
    if (target.matches("input") && target !== box) {
      if (key !== "Enter" || !target.closest(".alteach-new")) return false;
      if (!repeat) send(root, "add");
      goHome(root);
      return true;
    }
    if (target.matches("button") && (key === "Enter" || key === " ")) return repeat;
    if (key.length === 1) goHome(root); // so that a letter lands in the search box
    if (box?.value) {
      const top = root.querySelector("[data-top]");
      if (key === "Enter") top && !repeat && press(root, top);
      else if (key === "Escape") search(root, "");
      else if (key === "ArrowDown") search(root, box.value, 1);
      else if (key === "ArrowUp") search(root, box.value, -1);
      else return false;
      return true;
    }
    if (key in SCROLLS) {
      const row = target.closest(".alteach-shares") ?? root.querySelector(".alteach-row");
      row.scrollTop += SCROLLS[key] * row.clientHeight;
      return true;
    }
    const name = KEY_NAMES[key] ?? key.toUpperCase();
    const button = [...root.querySelectorAll("button")].find((b) => markOf(b, "key") === name);
    if (button && !repeat) press(root, button);
    return Boolean(button) || key === " ";
  }

  function onKey(event, root) {
    const typing = event.key?.length === 1 && event.getModifierState("AltGraph");
    const command = (event.ctrlKey || event.metaKey || event.altKey) && !typing;
    const leaving = event.key === "Escape" && !searchOf(root)?.value;
    if (!event.key || command || leaving || (event.shiftKey && event.key === "Enter")) return;
    event.stopPropagation(); // or JupyterLab would take it as an order to edit the notebook
    if (!event.isComposing && obey(root, event)) event.preventDefault();
  }

  function onClick(event, root) {
    const button = event.target.closest("button");
    if (!button && (event.target.closest("input, a") || !getSelection().isCollapsed)) return;
    const byPointer = event.detail > 0;
    if (byPointer) goHome(root);
    if (!button || !markOf(button, "order")) return;
    event.stopPropagation(); // the button's own message would not name the row
    // By place, not by button: after a search, the first click puts another under the pointer.
    const moved = Math.hypot(event.x - lastClick.x, event.y - lastClick.y);
    const soon = event.timeStamp - lastClick.timeStamp < DOUBLE_CLICK.ms || event.detail === 2;
    if (byPointer && soon && moved < DOUBLE_CLICK.pixels) return send(root, "twice");
    if (byPointer) lastClick = event;
    press(root, button);
  }

  function equip(root) {
    ordersOf.set(root, []);
    root.tabIndex = -1;
    let focused;
    root.addEventListener("focusin", (event) => (focused = event.target));
    root.addEventListener("focusout", ({ target }) => {
      // Chromium also says this of an element that it is about to remove or disable.
      queueMicrotask(() => target === focused && usable(target) && (focused = undefined));
    });
    const usable = (element) => element.isConnected && !element.disabled;
    const update = (changes) => {
      for (const button of root.querySelectorAll("button")) {
        const key = markOf(button, "key");
        if (key === button.dataset.key) continue;
        if (key) button.dataset.key = key;
        else delete button.dataset.key;
      }
      root.querySelector(".alteach-message")?.setAttribute("role", "status");
      if (changes.some(({ target }) => target.closest(".alteach-message"))) {
        root.removeAttribute("data-waiting");
      }
      if (focused && !usable(focused)) goHome(root);
    };
    const watched = { childList: true, subtree: true, attributeFilter: ["class", "disabled"] };
    new MutationObserver(update).observe(root, watched);
    update([]);
  }

  function equipAll() {
    for (const root of document.getElementsByClassName("alteach-labeller")) {
      if (root.matches(ROOT) && !ordersOf.has(root)) equip(root);
    }
  }

  // On the window and on the way down, so as to come before JupyterLab's own listeners.
  function listen(type, handle) {
    const inLabeller = (event) => {
      const root = event.target.closest?.(ROOT);
      if (ordersOf.has(root)) handle(event, root);
    };
    addEventListener(type, inLabeller, { capture: true });
  }

  listen("keydown", onKey);
  listen("click", onClick);
  listen("mousedown", (event) => event.button || event.stopPropagation()); // it takes the focus
  listen("input", ({ target }, root) => target === searchOf(root) && search(root, target.value));
  new MutationObserver(equipAll).observe(document, { childList: true, subtree: true });
  equipAll();
})();
