// Starts the exercise boxes. Not a module, so that it also runs from disk, and can say there
// what Run needs. The rest is in book/_ext/runner/page/.
{
  const folder = new URL("python/", document.currentScript.src);
  const note = (box, ...parts) => {
    const line = Object.assign(document.createElement("p"), { className: "run-note" });
    line.append(...parts);
    box.replaceChildren(line);
  };

  addEventListener("DOMContentLoaded", async () => {
    const boxes = [...document.querySelectorAll(".run-box")];
    const progress = document.querySelector(".run-progress");
    if (location.protocol === "file:") {
      for (const box of boxes) {
        const command = document.createElement("code");
        command.className = "literal";
        command.textContent = "python run.py serve";
        note(box, "To edit and run this here, open the book with ", command, ".");
      }
      return;
    }
    try {
      if (progress) (await import(new URL("progress.js", folder))).showProgress(progress);
      if (boxes.length) (await import(new URL("box.js", folder))).makeBoxes(boxes);
    } catch (error) {
      for (const box of boxes)
        note(box, "The editor did not load. Reload, or try a newer browser.");
      throw error;
    }
  });
}
