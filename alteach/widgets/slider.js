// Swaps in the ready frame that a slider's handles point at. See slider_page.py.
document.addEventListener("DOMContentLoaded", () => {
  const READABLE = 11; // pixels: the least type in an enlarged picture
  const TALL = 1.65; // width over height, as in slider_live.py

  // Puts an element in a box of its own, which slider.css lays out.
  function boxed(element, className) {
    const box = Object.assign(document.createElement("div"), { className });
    element.replaceWith(box);
    box.append(element);
    return box;
  }

  // Unseen copies hold room for the longest text, so that nothing jumps as it changes.
  function holdRoom(box, texts) {
    for (const text of new Set(texts)) {
      box.appendChild(document.createElement("i")).dataset.room = text;
    }
  }

  for (const slider of document.querySelectorAll(".alteach-slider")) {
    const { texts, frames } = JSON.parse(slider.querySelector("script").textContent);
    const handles = [...slider.querySelectorAll("input")];
    const values = [...slider.querySelectorAll("b")];
    const [image, caption] = slider.querySelectorAll("img, p");
    const frame = boxed(image, "alteach-frame");
    // The Tab key stops at a picture only while there is more of it to pan to.
    new ResizeObserver(() => {
      if (image.width > frame.clientWidth || image.height > frame.clientHeight) frame.tabIndex = 0;
      else frame.removeAttribute("tabindex");
    }).observe(frame);
    holdRoom(
      boxed(caption, "alteach-sentence"),
      Object.values(frames).map(([, sentence]) => sentence),
    );
    values.forEach((value, i) => holdRoom(boxed(value, "alteach-value"), texts[i]));
    const [width, height] = ["width", "height"].map((side) => image.getAttribute(side));
    const scale = READABLE / image.dataset.smallestText || 0;
    image.style.setProperty("--readable-width", `${width * scale}px`);
    image.style.setProperty("--readable-height", `${height * scale}px`);
    slider.classList.toggle("alteach-tall", width / height < TALL);
    slider.addEventListener("input", () => {
      [image.src, caption.textContent] = frames[handles.map((handle) => handle.value).join()];
      handles.forEach((handle, i) => {
        handle.setAttribute("aria-valuetext", texts[i][handle.value]);
        values[i].textContent = texts[i][handle.value];
      });
    });
    for (const handle of handles) handle.disabled = false;
  }
});
