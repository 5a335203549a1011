// The paper's side: showing a quote, and switching between pages and text.
// The scripts of a page are joined into one module, so later ones use these names.
document.documentElement.classList.add("script");

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const paper = one("#paper");
const leaves = one(".leaves");
const narrow = matchMedia("screen and (max-width: 60rem)");
let picked = null; // by the user
const preferred = () => picked ?? (narrow.matches || !one(".pages") ? "text" : "pages");
let opener = null;

function makeCurrent(selector, elements) {
  for (const element of all(`${selector}.current`)) element.classList.remove("current");
  for (const element of elements) element.classList.add("current");
}

function showAs(mode) {
  paper.dataset.showing = mode;
  for (const button of all("[data-show]")) button.setAttribute("aria-pressed", button.dataset.show === mode);
}

function litParts(selector, mode) {
  return all(`${mode === "pages" ? ".pages" : ".typeset"} ${selector}`);
}

// Scrolls the paper alone: scrollIntoView would move the review as well.
function centre(element) {
  if (!element) return;
  const [box, frame] = [element.getBoundingClientRect(), leaves.getBoundingClientRect()];
  const top = box.top - frame.top - frame.height * 0.35;
  const calm = narrow.matches || Math.abs(top) > 2 * frame.height || matchMedia("(prefers-reduced-motion)").matches;
  leaves.scrollBy({ top, left: box.left - frame.left - 60, behavior: calm ? "instant" : "smooth" });
}

function showQuote(link) {
  const selector = `[data-quotes~="${link.dataset.quote}"]`;
  showAs(litParts(selector, preferred()).length ? preferred() : "text");
  makeCurrent(".lit", all(selector));
  makeCurrent(".quote", [link.closest(".quote")]);
  centre(litParts(selector, paper.dataset.showing)[0]);
}

function openPaper(from) {
  if (!narrow.matches) return;
  opener = from;
  paper.classList.add("open");
  one(".review").inert = true;
  one("#close-paper").focus();
}

function closePaper() {
  if (!paper.classList.contains("open")) return;
  paper.classList.remove("open");
  one(".review").inert = false;
  opener?.focus({ preventScroll: true });
}

for (const button of all("[data-show]")) {
  button.addEventListener("click", () => {
    showAs((picked = button.dataset.show));
    centre(litParts(".lit.current", picked)[0]);
  });
}
one("#zoom")?.addEventListener("click", ({ target }) => {
  const progress = leaves.scrollTop / leaves.scrollHeight;
  target.setAttribute("aria-pressed", one(".pages").classList.toggle("zoomed"));
  leaves.scrollTop = progress * leaves.scrollHeight;
  centre(litParts(".lit.current", "pages")[0]);
});
one("#open-paper").addEventListener("click", ({ target }) => openPaper(target));
one("#close-paper").addEventListener("click", closePaper);
narrow.addEventListener("change", () => {
  closePaper();
  showAs(preferred());
});
showAs(preferred());
