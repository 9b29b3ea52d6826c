"use strict";
// The page: its theme, and which charts are shown.
const root = document.documentElement;
root.classList.add("scripted");
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

const themeControl = document.getElementById("theme");
function setTheme(theme) {
  themeControl.value = theme;
  if (theme) root.dataset.theme = theme;
  else delete root.dataset.theme;
}
// A browser may refuse storage to a page that is opened as a file.
function storedTheme(theme) {
  try {
    if (theme !== undefined) localStorage.setItem("puzzlebench-theme", theme);
    return localStorage.getItem("puzzlebench-theme") ?? "";
  } catch {
    return theme ?? root.dataset.theme ?? "";
  }
}
themeControl.addEventListener("change", () => setTheme(storedTheme(themeControl.value)));
addEventListener("pageshow", () => setTheme(storedTheme()));
setTheme(storedTheme());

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

// What the reader chose is kept with the page's entry in the history, so a reload shows the same.
const earlier = history.state;
const remember = (choices) => history.replaceState({ ...history.state, ...choices }, "");

function show(name) {
  const figure = all("figure").find((f) => f.dataset.name === name);
  const section = figure?.closest("section");
  for (const other of section ? all("figure", section) : []) other.classList.toggle("shelved", other !== figure);
  for (const tab of section ? all(".tabs button", section) : []) tab.setAttribute("aria-pressed", tab.dataset.name === name);
  drawShown();
  remember({ shown: all("section figure[id]:not(.shelved)").map((shown) => shown.id) });
  return section ?? figure;
}

function followAddress() {
  const name = location.hash.slice(1);
  const target = show(name) ?? document.getElementById(name);
  target?.closest("details")?.setAttribute("open", "");
  target?.scrollIntoView();
}
addEventListener("hashchange", followAddress);
earlier?.shown?.forEach(show);
// After a reload the browser goes back to where the reader was.
addEventListener("DOMContentLoaded", () => (earlier?.shown?.length ? drawShown() : followAddress()));
