// The buttons: choosing a chart, downloading it, and copying its Markdown.
const suffixes = { light: "", dark: "-dark" };

// standalone returns a figure's wide chart as a file, in one theme.
function standalone(figure, theme) {
  const svg = figure.querySelector(".wide svg").cloneNode(true);
  const themed = document.body.appendChild(document.createElement("div"));
  themed.dataset.theme = theme;
  const colours = getComputedStyle(themed);
  for (const spot of all(".spot", svg)) spot.remove();
  for (const shape of all("[style]", svg)) {
    shape.setAttribute("style", shape.getAttribute("style").replace(/var\((--c\d+)\)/g, (_, name) => colours.getPropertyValue(name)));
  }
  themed.remove();
  const title = document.createElementNS(svg.namespaceURI, "title");
  title.textContent = svg.getAttribute("aria-label");
  svg.prepend(title);
  svg.setAttribute("role", "img");
  return new XMLSerializer().serializeToString(svg);
}

function download(button, ending, blob) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = button.closest("figure").dataset.name + ending;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// Some browsers keep the clipboard API from pages opened as files.
function copyBySelecting(text) {
  const area = document.createElement("textarea");
  area.value = text;
  area.style.position = "fixed";
  document.body.append(area);
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  return copied;
}

const actions = {
  show(button) {
    show(button.dataset.name);
    history.replaceState(history.state, "", "#" + button.dataset.name);
  },
  svg(button) {
    for (const [theme, suffix] of Object.entries(suffixes)) {
      download(button, suffix + ".svg", new Blob([standalone(button.closest("figure"), theme)], { type: "image/svg+xml" }));
    }
  },
  async png(button) {
    for (const [theme, suffix] of Object.entries(suffixes)) {
      const image = new Image();
      image.src = "data:image/svg+xml," + encodeURIComponent(standalone(button.closest("figure"), theme));
      await image.decode();
      const canvas = Object.assign(document.createElement("canvas"), { width: 2 * image.width, height: 2 * image.height });
      canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
      canvas.toBlob((blob) => download(button, suffix + ".png", blob));
    }
  },
  csv(button) {
    download(button, ".csv", new Blob([button.dataset.text], { type: "text/csv" }));
  },
  async copy(button) {
    let copied = true;
    button.dataset.label ??= button.textContent;
    try {
      await navigator.clipboard.writeText(button.dataset.text);
    } catch {
      copied = copyBySelecting(button.dataset.text);
      button.focus();
    }
    button.textContent = copied ? "Copied" : "Could not copy";
    setTimeout(() => (button.textContent = button.dataset.label), 1500);
  },
};

document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-action]");
  if (button) actions[button.dataset.action](button);
});
