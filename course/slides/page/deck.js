// Starts the deck, and has its clicks move the sliders. See deck.py.
window.MathJax = {
  // No shared glyphs: the notes are shown in another window, where they are out of reach.
  svg: { fontCache: "none" },
  options: { enableMenu: false, ignoreHtmlClass: "alteach-slider" },
};

function moveHandles() {
  const slide = Reveal.getCurrentSlide();
  const handles = slide.querySelectorAll(".alteach-slider input");
  const reached = slide.querySelectorAll("[data-handles]:is(.visible, :not(.fragment))");
  if (!slide.querySelector("[data-handles]")) return;
  const steps = Object.assign({}, ...[...reached].map((set) => JSON.parse(set.dataset.handles)));
  handles.forEach((handle, i) => (handle.value = steps[i] ?? handle.defaultValue));
  handles[0].dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("DOMContentLoaded", () => {
  for (const event of ["ready", "slidechanged", "fragmentshown", "fragmenthidden"]) {
    Reveal.on(event, moveHandles);
  }
  Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 4,
    center: false,
    hash: true,
    fragmentInURL: true,
    controls: false,
    slideNumber: "c/t",
    transition: "none",
    scrollActivationWidth: null,
    plugins: [RevealNotes],
  });
});

// A handle or a board that kept the focus after the mouse would take the clicker's keys.
document.addEventListener("pointerup", () => setTimeout(() => document.activeElement.blur()), true);
