// Elements are only ever made here, and strings only ever become text, never markup.
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function button(label, action, attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, label);
  // Not `disabled`, which would throw away the keyboard's focus.
  made.addEventListener("click", () => made.getAttribute("aria-disabled") === "true" || action());
  return made;
}
