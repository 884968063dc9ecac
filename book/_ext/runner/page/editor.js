// CodeMirror, set up for a few lines of Python.
import * as cm from "./vendor/codemirror.js";

export function makeEditor(parent, code, { label, hintId, onEdit, onRun }) {
  // Tab indents only once the reader has begun to work here. Until then it moves on, so that
  // someone who tabs down the page is neither trapped nor changes an answer.
  let isAtWork = false;
  const run = () => (onRun(), true);
  const keys = [
    { key: "Mod-Enter", run },
    { key: "Shift-Enter", run },
    {
      key: "Tab",
      run: (view) => isAtWork && cm.indentMore(view),
      shift: (view) => isAtWork && cm.indentLess(view),
    },
  ];
  const view = new cm.EditorView({
    parent,
    doc: code,
    selection: { anchor: code.length },
    extensions: [
      cm.python(),
      cm.indentUnit.of("    "),
      cm.indentOnInput(),
      cm.bracketMatching(),
      cm.syntaxHighlighting(cm.classHighlighter),
      cm.lineNumbers(),
      // Pasted indentation that looks right, but that Python would refuse.
      cm.EditorView.clipboardInputFilter.of((text) =>
        text.replaceAll("\u00a0", " ").replace(/^\t+/gm, (tabs) => "    ".repeat(tabs.length)),
      ),
      cm.history(),
      cm.keymap.of([...keys, ...cm.defaultKeymap, ...cm.historyKeymap]),
      cm.EditorView.contentAttributes.of({
        "aria-label": label,
        "aria-describedby": hintId,
        tabindex: 0,
      }),
      cm.EditorView.updateListener.of((update) => {
        if (update.transactions.some((each) => each.docChanged && !each.isUserEvent("set")))
          onEdit();
      }),
    ],
  });
  view.dom.addEventListener("pointerdown", () => (isAtWork = true));
  view.dom.addEventListener("focusout", () => (isAtWork = false));
  view.dom.addEventListener("keydown", (event) => {
    if (!["Tab", "Shift"].includes(event.key)) isAtWork = event.key !== "Escape";
    event.stopPropagation(); // or the site takes "/" as a wish to search
  });
  return {
    get code() {
      return view.state.doc.toString();
    },
    set code(insert) {
      const changes = { from: 0, to: view.state.doc.length, insert };
      view.dispatch({ changes, userEvent: "set", annotations: cm.isolateHistory.of("full") });
    },
  };
}
