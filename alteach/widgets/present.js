// Gives each slider and playground a button and a key, F, that open it full screen.
// Notebook outputs carry their own copies, so this stands alone and may be run again.
(() => {
  "use strict";
  if (document.getElementById("alteach-present")) return;

  const WIDGETS = ".alteach-slider, alteach-playground";
  const HANDLES = "input[type=range], .noUi-handle"; // on the page, and in ipywidgets
  const FIELDS = "textarea, select, input:not([type=range], [type=radio], [type=checkbox])";
  // A presenter's clicker sends the page keys.
  const STEPS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };
  // The close button covers a square of side --corner, at the widget's top right.
  const STYLE = `
    .alteach-open, .alteach-close, .alteach-stage {
      background: var(--pst-color-background, var(--jp-layout-color0, Canvas));
      color: var(--pst-color-text-base, var(--jp-ui-font-color0, CanvasText));
    }
    .alteach-open, .alteach-close { border: 1px solid #888; cursor: pointer; }
    .alteach-open {
      display: block; margin: 0 0 4px auto; padding: 3px 10px; border-radius: 6px;
      font: inherit; font-size: 14px;
    }
    :is(.alteach-open, .alteach-close):focus-visible { outline: 3px solid; outline-offset: -3px; }
    .alteach-open .on-phone { display: none; }
    .alteach-stage {
      --corner: 52px;
      width: 100%; height: 100%; max-width: none; max-height: none;
      margin: 0; padding: 0; border: 0; overflow: hidden;
    }
    .alteach-stage > div { height: 100%; background: inherit; outline: 0; }
    .alteach-stage [data-presenting] {
      box-sizing: border-box; width: 100%; height: 100%; max-width: none; margin: 0;
    }
    .alteach-close {
      position: absolute; top: 4px; right: 4px; z-index: 9; width: 44px; height: 44px;
      padding: 0; border-radius: 50%; font: 30px/1 Arial, sans-serif;
    }
    @media (max-width: 700px), (pointer: coarse) {
      .alteach-open { min-height: 36px; }
      .alteach-open .on-phone { display: inline; }
      .alteach-open .with-keys { display: none; }
    }
    @media print { .alteach-open, .alteach-close { display: none !important; } }`;

  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const equipped = new WeakSet();
  let close; // set while a widget is full screen

  function addButtons() {
    for (const widget of document.querySelectorAll(WIDGETS)) {
      if (equipped.has(widget)) continue;
      equipped.add(widget);
      const button = make("button", {
        type: "button",
        className: "alteach-open",
        innerHTML: `<span class="with-keys">Full screen (F)</span><span class="on-phone">Enlarge</span>`,
        onclick: () => present(widget),
        onmousedown: (event) => event.stopPropagation(), // JupyterLab would take the focus
      });
      widget.before(button);
    }
  }

  function focused() {
    const element = document.activeElement;
    return element.shadowRoot?.activeElement ?? element;
  }

  // A modal dialog covers the window even where there is no full screen, as on an iPhone.
  function present(widget) {
    const before = { focus: focused(), left: scrollX, top: scrollY };
    const gap = make("div", { style: `height: ${widget.offsetHeight}px` });
    const dialog = make("dialog", { className: "alteach-stage" });
    const screen = make("div", { tabIndex: -1 }); // a dialog may not itself go full screen
    const button = make("button", { className: "alteach-close", title: "Close (Esc)" });
    button.append("×");
    button.setAttribute("aria-label", "Close");
    dialog.setAttribute("aria-label", "Full screen");
    widget.before(gap, dialog);
    dialog.append(screen);
    screen.append(widget, button);
    widget.toggleAttribute("data-presenting", true);
    dialog.showModal();

    const inside = widget.shadowRoot ?? widget;
    const handles = [...inside.querySelectorAll(HANDLES)];
    let handle = handles.includes(before.focus) ? before.focus : handles[0];
    (handle ?? inside.querySelector("[tabindex='0']"))?.focus({ preventScroll: true });
    for (const each of handles) each.onfocus = () => (handle = each);
    if (handle) dialog.addEventListener("keydown", (event) => step(event, handle, handles), true);
    // JupyterLab would take the focus, and its keys would edit the notebook.
    dialog.onmousedown = dialog.onkeydown = (event) => event.stopPropagation();

    close = async () => {
      close = undefined;
      if (document.fullscreenElement) await document.exitFullscreen();
      widget.removeAttribute("data-presenting");
      gap.replaceWith(widget);
      dialog.remove();
      before.focus.focus({ preventScroll: true });
      scrollTo({ left: before.left, top: before.top, behavior: "instant" });
    };
    button.onclick = dialog.onclose = () => close?.();
    screen.onfullscreenchange = () => document.fullscreenElement || close?.();
    if (document.fullscreenEnabled) screen.requestFullscreen();
  }

  // Moves a handle by some steps, and says whether it had anywhere to go.
  function move(handle, by) {
    const place = () => handle.value ?? handle.getAttribute("aria-valuenow");
    const from = place();
    if (handle.matches("input")) {
      handle.value = handle.valueAsNumber + by;
      handle.dispatchEvent(new Event("input", { bubbles: true }));
    } else {
      const key = { 1: "Right", "-1": "Left" }[by] ?? (by > 0 ? "End" : "Home");
      handle.dispatchEvent(new KeyboardEvent("keydown", { key }));
    }
    return place() !== from;
  }

  // A clicker has no Tab key, so at the end of one handle it carries over to the next.
  function turn([first, ...rest], by) {
    if (move(first, by)) return true;
    return rest.length > 0 && turn(rest, by) && move(first, -by * Number.MAX_SAFE_INTEGER);
  }

  function step(event, handle, handles) {
    const panning = event.target.matches(".alteach-frame") && event.key.startsWith("Arrow");
    const by = panning ? 0 : STEPS[event.key];
    if (!by || !event.isTrusted || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    handle.focus();
    turn(new Set(event.key.startsWith("Page") ? [handle, ...handles] : [handle]), by);
  }

  function heightInView(widget) {
    if (widget.closest("details:not([open])")) return 0;
    const { top, bottom } = widget.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  }

  // The reader may have scrolled away from the widget that has the focus.
  function wanted() {
    const inView = [...document.querySelectorAll(WIDGETS)].filter((w) => heightInView(w) > 0);
    const has = (state) => (w) => w.matches(`${state}, .alteach-open${state} + *`);
    return (
      inView.find(has(":focus-within")) ??
      inView.find(has(":hover")) ??
      inView.sort((a, b) => heightInView(b) - heightInView(a))[0]
    );
  }

  function onKey(event) {
    if (event.key === "Escape") close?.(); // JupyterLab keeps it from the dialog
    if (event.key?.toLowerCase() !== "f" || event.repeat) return;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const target = focused();
    if (target.isContentEditable || target.matches(FIELDS)) return;
    if (close) {
      close();
    } else {
      // JupyterLab's menus and file list take letters too.
      const busy = target.closest(".lm-Widget") && !target.closest(".jp-Notebook");
      const widget = wanted();
      if (!widget || busy || document.querySelector("dialog[open]")) return;
      present(widget);
    }
    event.preventDefault();
  }

  document.head.append(make("style", { id: "alteach-present", textContent: STYLE }));
  addEventListener("keydown", onKey, { capture: true });
  new MutationObserver(addButtons).observe(document, { childList: true, subtree: true });
  addButtons();
})();
