// Mends three faults of the theme.

// With no mode stored, it reports an error. Its setting `default_mode` would cure that, but
// would leave a page with no colours where scripts are off.
document.documentElement.dataset.mode ||= "auto";

// It logs its routine work on every page, which buries what matters.
console.log = new Proxy(console.log, {
  apply: (log, _, parts) => parts[0]?.startsWith?.("[PST]") || log(...parts),
});

// On a phone, a drawer of links stays open over the section that was tapped.
addEventListener("click", ({ target }) => {
  target.closest?.("a[href]")?.closest("dialog[id$='-sidebar-modal']")?.close();
});
