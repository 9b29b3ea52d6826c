// The search, which hides the sections that do not match, and marks what does.
const filter = document.getElementById("filter");
// What a section is about comes before what it only mentions.
const scopes = ["h3, .names pre", "h3, .names pre, .muted, .answer, td:first-child"];
const partsOf = (section, scope) => [section.parentNode.querySelector("h2"), ...all(scope, section)];
const matches = (section, { scope, pattern }) => partsOf(section, scope).some((part) => pattern.test(part.textContent));

// Output may be pasted from go test. Only its name counts, and its processor if the report has several.
function wordsOf(query) {
  const name = query.match(/(benchmark\S+)\s+\d+\s+[\d.]+\s/i)?.[1];
  if (!name) return query.split(/\s+/).filter(Boolean);
  const cpu = query.match(/cpu: (.+?)\s+(benchmark|\w+:)/i)?.[1].replace(/\((R|TM)\)/g, "");
  return cpu && all("h3").some((heading) => heading.textContent.includes(cpu)) ? [name, cpu] : [name];
}

// A word has its strictest meaning that finds anything: a whole name, a whole number, any text,
// and at last the name with another processor count.
function meaningOf(word) {
  const text = word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  const stem = text.replace(/(.)-\d+$/, "$1");
  const whole = /^benchmark.|-\d+$/i.test(word) ? [text + "$"] : [];
  const forms = [...whole, text + (/\d$/.test(word) ? "(?!\\d)" : ""), text, stem + "(-\\d+)?$", stem];
  const meanings = forms.flatMap((form) => scopes.map((scope) => ({ scope, pattern: new RegExp(form, "im") })));
  return meanings.find((meaning) => all("section").some((section) => matches(section, meaning))) ?? meanings[0];
}

function rangesOf(part, meanings) {
  return meanings.flatMap(({ pattern }) => {
    const found = part.firstChild?.data?.match(pattern);
    if (!found) return [];
    const range = new Range();
    range.setStart(part.firstChild, found.index);
    range.setEnd(part.firstChild, found.index + found[0].length);
    return [range];
  });
}

// The benchmark that matches best is named under the heading, so that both are in view.
function nameOf(section, meanings) {
  const score = (name) => meanings.filter(({ pattern }) => pattern.test(name)).length;
  const names = section.querySelector(".names pre")?.textContent.split("\n") ?? [];
  return names.reduce((best, name) => (score(name) > score(best) ? name : best), "");
}

function search() {
  for (const line of all(".found")) line.textContent = "";
  const meanings = wordsOf(filter.value).map(meaningOf);
  const entries = new Map(all("nav a").map((link) => [link.hash.slice(1), link]));
  const ranges = [];
  for (const section of all("section")) {
    section.hidden = entries.get(section.id).hidden = !meanings.every((meaning) => matches(section, meaning));
    if (section.hidden || !meanings.length) continue;
    section.querySelector(".found").textContent = nameOf(section, meanings);
    ranges.push(...partsOf(section, ".found, " + scopes[1]).flatMap((part) => rangesOf(part, meanings)));
  }
  for (const article of all("article")) article.hidden = !article.querySelector("section:not([hidden])");
  document.querySelector("nav").classList.toggle("filtered", meanings.length > 0);
  document.getElementById("nothing").hidden = !!document.querySelector("section:not([hidden])");
  CSS.highlights?.set("found", new Highlight(...ranges));
  // The cards would keep the first match below the screen.
  document.querySelector("header").hidden = meanings.length > 0;
  remember({ query: filter.value });
}

filter.addEventListener("input", () => {
  search();
  scrollTo(0, 0);
});
filter.value = history.state?.query ?? "";
search();

// A link to something that the search has hidden ends the search.
addEventListener("hashchange", () => {
  if (document.getElementById(location.hash.slice(1))?.closest("[hidden]")) filter.value = "";
  search();
  followAddress();
});
if (matchMedia("(max-width: 1099px)").matches) document.querySelector("nav details").removeAttribute("open");
