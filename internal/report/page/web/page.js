"use strict";
document.documentElement.classList.add("scripted");

// Each chart is one stop for the Tab key; the arrow keys move between its points.
const tip = document.getElementById("tip");
for (const svg of document.querySelectorAll("figure svg")) {
  svg.querySelector(".spot")?.setAttribute("tabindex", "0");
}

function showTip(event) {
  const spot = event.target;
  if (!spot.matches?.(".spot")) return;
  tip.textContent = spot.getAttribute("aria-label");
  tip.style.left = "0";
  tip.hidden = false;
  const box = spot.getBoundingClientRect();
  const furthest = document.documentElement.clientWidth - tip.offsetWidth - 4;
  tip.style.left = scrollX + Math.max(4, Math.min(box.x + box.width / 2 - tip.offsetWidth / 2, furthest)) + "px";
  tip.style.top = scrollY + box.y - tip.offsetHeight - 4 + "px";
}

function hideTip(event) {
  if (event.target.matches?.(".spot")) tip.hidden = true;
}

document.addEventListener("mouseover", showTip);
document.addEventListener("focusin", showTip);
document.addEventListener("mouseout", hideTip);
document.addEventListener("focusout", hideTip);
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") tip.hidden = true;
  const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
  if (!step || !event.target.matches(".spot")) return;
  event.preventDefault();
  const spots = [...event.target.parentNode.querySelectorAll(".spot")];
  const next = spots.at((spots.indexOf(event.target) + step) % spots.length);
  if (next === event.target) return;
  next.setAttribute("tabindex", "0");
  next.focus();
  event.target.removeAttribute("tabindex");
});

// standalone returns a figure's wide chart as a file, in the theme now shown.
function standalone(figure) {
  const svg = figure.querySelector(".wide svg").cloneNode(true);
  const theme = getComputedStyle(figure);
  for (const spot of svg.querySelectorAll(".spot")) spot.remove();
  for (const shape of svg.querySelectorAll("[style]")) {
    shape.setAttribute("style", shape.getAttribute("style").replace(/var\((--c\d+)\)/g, (_, name) => theme.getPropertyValue(name)));
  }
  const title = document.createElementNS(svg.namespaceURI, "title");
  title.textContent = svg.getAttribute("aria-label");
  svg.prepend(title);
  svg.setAttribute("role", "img");
  return new XMLSerializer().serializeToString(svg);
}

function download(button, extension, blob) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = button.parentNode.dataset.name + "." + extension;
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
    const figures = button.closest("section").querySelectorAll("figure");
    [...button.parentNode.children].forEach((tab, i) => {
      tab.setAttribute("aria-pressed", tab === button);
      figures[i].classList.toggle("shelved", tab !== button);
    });
  },
  svg(button) {
    download(button, "svg", new Blob([standalone(button.closest("figure"))], { type: "image/svg+xml" }));
  },
  async png(button) {
    const image = new Image();
    image.src = "data:image/svg+xml," + encodeURIComponent(standalone(button.closest("figure")));
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: 2 * image.width, height: 2 * image.height });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    canvas.toBlob((blob) => download(button, "png", blob));
  },
  csv(button) {
    download(button, "csv", new Blob([button.dataset.text], { type: "text/csv" }));
  },
  async copy(button) {
    let copied = true;
    try {
      await navigator.clipboard.writeText(button.dataset.text);
    } catch {
      copied = copyBySelecting(button.dataset.text);
      button.focus();
    }
    button.textContent = copied ? "Copied" : "Could not copy";
    setTimeout(() => (button.textContent = "Copy Markdown"), 1500);
  },
};

document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-action]");
  if (button) actions[button.dataset.action](button);
});
