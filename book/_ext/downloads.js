// Download → .ipynb saves the student's copy, completed with the address of this site.
// downloads.py writes the files that this loads.
(() => {
  const site = new URL("..", document.currentScript.src);
  const LOOPBACK = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
  const isLocal = site.protocol === "file:" || LOOPBACK.test(site.hostname);

  // The browser has escaped spaces and letters outside ASCII. This escapes the rest of
  // what IPython, a shell, pip or Markdown would act on, such as $, { and ).
  function inertAddress() {
    const escape = (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`;
    const host = site.host.replace(/[^\w.:[\]-]/g, escape);
    const path = site.pathname.replace(/%(?![\da-f]{2})|[^\w.:/~%-]/gi, escape);
    return `${site.protocol}//${host}${path}`;
  }

  function installCell(wheel) {
    const name = wheel.split("/").pop();
    const advice = [
      "# Colab cannot reach this address, which is on your own computer. There, upload the",
      `# file that it names, and run this instead: %pip install "./${name}[notebook]"`,
    ];
    return [
      ...(isLocal ? advice : []),
      `%pip install --quiet "alteach[notebook] @ ${wheel}"`,
      "# Replace any copy from an earlier edition of the book, which pip would otherwise keep.",
      `%pip install --quiet --force-reinstall --no-deps "${wheel}"`,
    ].join("\n");
  }

  function completed({ notebook, wheel, placeholder }) {
    const address = inertAddress();
    notebook.cells[0].source = installCell(address + wheel);
    for (const cell of notebook.cells) {
      // As a list of lines, which is how Jupyter and Colab save a cell.
      cell.source = cell.source.replaceAll(placeholder, address).match(/[^\n]*\n|[^\n]+/g) ?? [];
    }
    return `${JSON.stringify(notebook, null, 1)}\n`;
  }

  function save(text, name) {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
    link.download = name;
    link.click();
    // Not at once: a browser may first ask where to save it.
    setTimeout(() => URL.revokeObjectURL(link.href), 600_000);
  }

  addEventListener("click", (event) => {
    const button = event.target.closest?.('a.btn-download-source-button[href$=".ipynb"]');
    if (!button) return;
    event.preventDefault();
    const name = decodeURIComponent(button.pathname.split("/").pop());
    const script = document.createElement("script");
    script.src = `${button.href}.js`;
    script.onload = () => save(completed(script.parcel), name);
    script.onerror = () =>
      alert(`Could not load ${name}. Check that the book's site can be reached, and try again.`);
    document.head.append(script);
  });
})();
