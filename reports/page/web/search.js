// The search, which hides the sections that do not match, and marks what does.
const filter = document.getElementById("filter");
const searched = "h3, .muted, .answer, .names pre, td:first-child";

// A whole line may be pasted from go test. Only its name counts, with or without its processor count.
function wordsOf(query) {
  const pasted = query.match(/(benchmark\S+)\s+\d+\s+[\d.]+\s/);
  return (pasted ? [pasted[1]] : query.split(/\s+/)).filter(Boolean).map((word) => [word, word.replace(/(.)-\d+$/, "$1\n"), word.replace(/(.)-\d+$/, "$1")]);
}

function rangesOf(part, words) {
  const text = part.firstChild?.data?.toLowerCase() ?? "";
  return words.flatMap((forms) => {
    const form = forms.find((one) => text.includes(one));
    if (!form) return [];
    const range = new Range();
    range.setStart(part.firstChild, text.indexOf(form));
    range.setEnd(part.firstChild, Math.min(text.indexOf(form) + form.length, part.firstChild.length));
    return [range];
  });
}

function search() {
  const words = wordsOf(filter.value.toLowerCase());
  const entries = new Map(all("nav a").map((link) => [link.hash.slice(1), link]));
  const ranges = [];
  for (const section of all("section")) {
    const parts = [section.parentNode.querySelector("h2"), ...all(searched, section)];
    const text = parts.map((part) => part.textContent).join("\n").toLowerCase();
    section.hidden = entries.get(section.id).hidden = !words.every((forms) => forms.some((form) => text.includes(form)));
    if (!section.hidden) ranges.push(...parts.flatMap((part) => rangesOf(part, words)));
  }
  for (const article of all("article")) article.hidden = !article.querySelector("section:not([hidden])");
  document.querySelector("nav").classList.toggle("filtered", words.length > 0);
  document.getElementById("nothing").hidden = !!document.querySelector("section:not([hidden])");
  CSS.highlights?.set("found", new Highlight(...ranges));
  // The cards would keep the first match below the screen.
  document.querySelector("header").hidden = words.length > 0;
  return ranges[0];
}

filter.addEventListener("input", () => {
  const first = search();
  const part = first?.startContainer.parentNode;
  part?.closest("details")?.setAttribute("open", "");
  scrollTo(0, 0);
  if (!first) return;
  part.scrollTop += first.getBoundingClientRect().top - part.getBoundingClientRect().top - 8;
  // On a phone the field would scroll away under the reader's hands.
  if (innerWidth >= 1100) part.scrollIntoView({ block: "nearest" });
});
addEventListener("pageshow", search);

// A link to something that the search has hidden ends the search.
addEventListener("hashchange", () => {
  if (!document.getElementById(location.hash.slice(1))?.closest("[hidden]")) return;
  filter.value = "";
  search();
  followAddress();
});
if (matchMedia("(max-width: 1099px)").matches) document.querySelector("nav details").removeAttribute("open");
