// The values of a chart's points. Points may lie on top of each other, so the tip gives every curve at that size.
const tip = document.getElementById("tip");
const centreOf = (spot) => {
  const box = spot.getBoundingClientRect();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
};

function spotsLike(spot, key) {
  return all(".spot", spot.parentNode).filter((other) => other.dataset[key] === spot.dataset[key]);
}

function hideTip() {
  tip.hidden = true;
  document.querySelector(".spot.current")?.classList.remove("current");
}

function showTip(spot) {
  hideTip();
  spot.classList.add("current");
  const oneOfSeveral = all(".spot", spot.parentNode).some((other) => other.dataset.x !== spot.dataset.x);
  const others = oneOfSeveral ? spotsLike(spot, "x").filter((other) => other !== spot) : [];
  tip.replaceChildren(...[spot, ...others].map((shown) => Object.assign(document.createElement("div"), { textContent: shown.getAttribute("aria-label") })));
  tip.style.left = "0";
  tip.hidden = false;
  const { x, y } = centreOf(spot);
  const above = y - tip.offsetHeight - 12;
  tip.style.left = scrollX + Math.max(4, Math.min(x - tip.offsetWidth / 2, root.clientWidth - tip.offsetWidth - 4)) + "px";
  tip.style.top = scrollY + (above > 0 ? above : y + 12) + "px";
}

// The nearest point answers, whichever is drawn on top.
function point(event) {
  const svg = event.target.closest?.("figure svg");
  let nearest = null;
  let least = 40;
  for (const spot of svg ? all(".spot", svg) : []) {
    const { x, y } = centreOf(spot);
    const distance = Math.hypot(x - event.clientX, y - event.clientY);
    if (distance < least) [nearest, least] = [spot, distance];
  }
  if (nearest) showTip(nearest);
  else hideTip();
}
document.addEventListener("pointermove", point);
document.addEventListener("click", point);
document.addEventListener("focusin", (event) => event.target.matches(".spot:focus-visible") && showTip(event.target));
document.addEventListener("focusout", hideTip);

// Each chart is one stop for the Tab key.
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") hideTip();
  const move = { ArrowRight: ["curve", 1], ArrowLeft: ["curve", -1], ArrowDown: ["x", 1], ArrowUp: ["x", -1] }[event.key];
  const spot = event.target;
  if (!move || !spot.matches(".spot")) return;
  event.preventDefault();
  const [shared, step] = move;
  let spots = spotsLike(spot, shared);
  if (shared === "x") spots.sort((a, b) => a.cy.baseVal.value - b.cy.baseVal.value);
  if (spots.length === 1) spots = all(".spot", spot.parentNode);
  const next = spots.at((spots.indexOf(spot) + step) % spots.length);
  spot.setAttribute("tabindex", "-1");
  next.setAttribute("tabindex", "0");
  next.focus();
  showTip(next);
});

