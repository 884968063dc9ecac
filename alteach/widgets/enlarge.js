// On a phone, one tap opens a figure at a size that can be read.
// The buttons and the dialog take their look from present.js, which enlarges the sliders.
document.addEventListener("DOMContentLoaded", () => {
  const PLOTS = "article img[src*='_images/']";
  const PANELS = ".run-panels, .alteach-picture > div"; // a reader's exercise, and its solution
  // A figure has 130 pixels to the inch, so this makes 7-point type 10 pixels.
  const SCALE = 0.8;
  const PANEL_SCALE = 1.4; // an exercise's pictures are small drawings

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  function copiesOf(figure) {
    const [images, scale] = figure.matches("img")
      ? [[figure], SCALE]
      : [[...figure.children], PANEL_SCALE];
    return images.map(({ src, alt, naturalWidth }) =>
      element("img", { src, alt, width: naturalWidth * scale, className: "dark-light" }),
    );
  }

  function enlarge(figure) {
    const close = element("button", { className: "alteach-close" }, "×");
    const view = element("div", { tabIndex: 0, autofocus: true }, ...copiesOf(figure));
    const hint = element("p", {}, "Drag the figure to see all of it.");
    const className = "alteach-stage alteach-enlarged";
    const dialog = element("dialog", { className }, hint, view, close);
    close.setAttribute("aria-label", "Close");
    dialog.setAttribute("aria-label", "Enlarged figure");
    close.onclick = () => dialog.close();
    dialog.onkeydown = (event) => event.stopPropagation(); // Sphinx would swallow Esc
    dialog.onclose = () => dialog.remove();
    document.body.append(dialog);
    dialog.showModal();
  }

  // A tap on the picture does what the button above it says.
  function tap(button) {
    if (button?.querySelector(".on-phone")?.offsetWidth) button.click();
  }

  function addButtons() {
    for (const figure of document.querySelectorAll(`${PLOTS}, ${PANELS}`)) {
      if (figure.onclick) continue;
      const label = element("span", { className: "on-phone" }, "Enlarge");
      const button = element("button", { className: "alteach-open alteach-enlarge" }, label);
      button.onclick = () => enlarge(figure);
      figure.onclick = () => tap(button);
      figure.before(button);
    }
  }

  for (const slider of document.querySelectorAll(".alteach-slider")) {
    slider.querySelector("img").onclick = () => tap(slider.previousElementSibling);
  }
  // An exercise draws new pictures on every run.
  new MutationObserver(addButtons).observe(document.body, { childList: true, subtree: true });
  addButtons();
});
