"use strict";
// The page: its theme, which charts are shown, the filter, and the code.
const root = document.documentElement;
root.classList.add("scripted");
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

const themeControl = document.getElementById("theme");
function setTheme(theme) {
  themeControl.value = theme;
  if (theme) root.dataset.theme = theme;
  else delete root.dataset.theme;
}
themeControl.addEventListener("change", () => setTheme(themeControl.value));

// A chart is kept as text until it is shown.
function drawShown() {
  for (const figure of all("figure[data-name]:not(.shelved, .drawn)")) {
    const stored = document.getElementById("stored:" + figure.dataset.name);
    if (!stored) continue;
    figure.innerHTML = stored.textContent;
    figure.classList.add("drawn");
    for (const svg of all("svg", figure)) svg.querySelector(".spot")?.setAttribute("tabindex", "0");
  }
}

function show(name) {
  const figure = all("figure").find((f) => f.dataset.name === name);
  const section = figure?.closest("section");
  for (const other of section ? all("figure", section) : []) other.classList.toggle("shelved", other !== figure);
  for (const tab of section ? all(".tabs button", section) : []) tab.setAttribute("aria-pressed", tab.dataset.name === name);
  drawShown();
  return section ?? figure;
}

const followAddress = () => show(location.hash.slice(1))?.scrollIntoView();
addEventListener("hashchange", followAddress);
addEventListener("DOMContentLoaded", followAddress);

document.getElementById("filter")?.addEventListener("input", (event) => {
  // A name may be pasted from go test, with its processor count.
  const wanted = event.target.value.toLowerCase().split(/\s+/).map((word) => word.replace(/^(benchmark.*)-\d+$/, "$1"));
  const entries = new Map(all("nav a").map((link) => [link.hash.slice(1), link]));
  for (const section of all("section")) {
    const text = all("h3, .muted, .answer, .names pre, td:first-child", section).map((part) => part.textContent).join(" ").toLowerCase();
    section.hidden = entries.get(section.id).hidden = !wanted.every((word) => text.includes(word));
  }
  for (const article of all("article")) article.hidden = !article.querySelector("section:not([hidden])");
  document.querySelector("nav").classList.toggle("filtered", wanted.join("") !== "");
  document.getElementById("nothing").hidden = !!document.querySelector("section:not([hidden])");
});
if (matchMedia("(max-width: 1099px)").matches) document.querySelector("nav details")?.removeAttribute("open");

function showCode(choice) {
  choice.nextElementSibling.replaceChildren(document.getElementById("code:" + choice.value).content.cloneNode(true));
}
document.addEventListener("change", (event) => event.target.matches("[data-side]") && showCode(event.target));
document.addEventListener("toggle", (event) => {
  for (const choice of event.target.matches(".variant") ? all("[data-side]", event.target) : []) {
    if (choice.nextElementSibling.hasChildNodes()) continue;
    choice.selectedIndex = Math.min(choice.dataset.side, choice.length - 1);
    showCode(choice);
  }
}, true);

