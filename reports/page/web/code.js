// Two variants' code side by side, with the lines marked that the other lacks.
function showCode(sides) {
  const panes = all("[data-side]", sides).map((choice) => {
    choice.nextElementSibling.replaceChildren(document.getElementById("code:" + choice.value).content.cloneNode(true));
    return all(".line", choice.nextElementSibling);
  });
  panes.forEach((lines, side) => {
    const others = new Set(panes[1 - side].map((line) => line.textContent.trim()));
    for (const line of lines) line.classList.toggle(side ? "added" : "removed", !others.has(line.textContent.trim()));
  });
}

document.addEventListener("change", (event) => event.target.matches("[data-side]") && showCode(event.target.closest(".variant")));
document.addEventListener("toggle", (event) => {
  if (!event.target.matches(".variant") || event.target.querySelector(".line")) return;
  for (const choice of all("[data-side]", event.target)) choice.selectedIndex = Math.min(choice.dataset.side, choice.length - 1);
  showCode(event.target);
}, true);
