// The review's side: choosing a finding, following links, filters and print.
const currentConcern = () => one(".concern.current");
const stateOf = (finding) => one(":scope > .tags", finding).dataset.state;

function choose(concern) {
  makeCurrent(".concern", [concern]);
  makeCurrent(".tag", all(`.tag[data-findings="${concern.id}"]`));
  for (const lit of all(".lit")) lit.classList.toggle("faint", !lit.dataset.findings.split(" ").includes(concern.id));
}

function showFirstQuote(concern) {
  const link = one("[data-quote]", concern);
  if (link) showQuote(link);
  else makeCurrent(":is(.lit, .quote)", []);
}

// Brings a finding or a node of a tree into view, whatever hides it.
function reveal(target, { quote = true } = {}) {
  closePaper();
  if (target.hidden) clearFilters();
  for (let fold = target; fold; fold = fold.parentElement) if (fold.matches("details")) fold.open = true;
  one(":scope > .fold", target)?.setAttribute("open", "");
  if (target.matches(".concern")) {
    choose(target);
    target.scrollIntoView();
    target.focus({ preventScroll: true });
    if (quote) showFirstQuote(target);
  } else {
    makeCurrent(":is(.tree details, .node)", [target, ...all(`.node[href="#${target.id}"]`)]);
    target.scrollIntoView({ block: target.offsetHeight > innerHeight * 0.8 ? "start" : "nearest" });
    one("summary", target).focus({ preventScroll: true });
  }
}

function revealable(hash) {
  const target = document.getElementById(hash.slice(1));
  return target?.matches(".concern, .tree details") ? target : null;
}

// Several findings can rest on the same words; each click takes the next.
function revealFromPaper(lit) {
  const owners = lit.dataset.findings.split(" ").map((id) => document.getElementById(id));
  const shown = owners.filter((owner) => owner && !owner.hidden);
  if (!shown.length) return;
  const next = shown[(shown.indexOf(currentConcern()) + 1) % shown.length];
  reveal(next, { quote: false });
  const quotes = (lit.dataset.quotes ?? "").split(" ");
  const link = all("[data-quote]", next).find((candidate) => quotes.includes(candidate.dataset.quote));
  makeCurrent(".lit", all(link ? `[data-quotes~="${link.dataset.quote}"]` : `.lit[data-findings~="${next.id}"]`));
  makeCurrent(".quote", link ? [link.closest(".quote")] : []);
}

document.addEventListener("click", (event) => {
  const near = (selector) => event.target.closest(selector);
  const selecting = !getSelection().isCollapsed && !near("a");
  if (selecting || event.ctrlKey || event.metaKey) return;
  const link = near(".quote")?.querySelector("[data-quote]");
  const target = near('a[href^="#"]') && revealable(near("a").getAttribute("href"));
  const concern = near(".concern");
  if (near(".paper [data-findings]")) {
    event.preventDefault();
    revealFromPaper(near("[data-findings]"));
  } else if (link) {
    event.preventDefault();
    if (concern) choose(concern);
    openPaper(link);
    showQuote(link);
  } else if (target) {
    event.preventDefault();
    history.pushState(null, "", `#${target.id}`);
    reveal(target);
  } else if (concern && concern !== currentConcern()) {
    choose(concern);
    showFirstQuote(concern);
  }
});

function filterValues() {
  return Object.fromEntries(all("#filters [name]").map((field) => [field.name, field.value]));
}

function applyFilters() {
  const { words = "", severity, category, state } = filterValues();
  const findings = all("#ranked > .concern");
  for (const finding of findings) {
    const text = all("h3, .tags, .case > :not(details), .additions, .id", finding).map((part) => part.textContent).join(" ").toLowerCase();
    finding.hidden = !(
      (!severity || finding.dataset.severity === severity) &&
      (!category || finding.dataset.category === category) &&
      (!state || stateOf(finding) === state) &&
      words.toLowerCase().split(/\s+/).every((word) => text.includes(word))
    );
  }
  const shown = findings.filter((finding) => !finding.hidden);
  const lit = new Set(shown.filter((finding) => stateOf(finding) === "open").map((finding) => finding.id));
  for (const part of all(".paper [data-findings]")) {
    part.classList.toggle("off", !part.dataset.findings.split(" ").some((id) => lit.has(id)));
  }
  const count = shown.length < findings.length ? `Showing ${shown.length} of ${findings.length} findings.` : "";
  one("#filtered")?.replaceChildren(count);
}

function clearFilters() {
  for (const field of all('#filters [name]:not([name="order"])')) field.value = "";
  applyFilters();
}

function applyOrder() {
  const { order } = filterValues();
  const findings = all("#ranked > .concern");
  one("#ranked").append(...findings.sort((a, b) => a.dataset[order] - b.dataset[order] || a.dataset.rank - b.dataset.rank));
}

one("#filters")?.addEventListener("input", ({ target }) => (target.name === "order" ? applyOrder() : applyFilters()));

for (const button of all("[data-unfold]")) {
  button.addEventListener("click", () => {
    const open = button.getAttribute("aria-expanded") === "false";
    for (const fold of all(".tree details", button.closest("section"))) fold.open = open;
    button.setAttribute("aria-expanded", open);
    button.textContent = open ? "Fold all" : "Unfold all";
  });
}

function markSection() {
  const links = all(".contents a");
  const reached = links.findLast((link) => one(link.hash).getBoundingClientRect().top < innerHeight * 0.3) ?? links[0];
  for (const link of links) link.ariaCurrent = link === reached ? "location" : null;
}
addEventListener("scroll", markSection, { passive: true });

let unfoldedForPrint = [];
addEventListener("beforeprint", () => {
  unfoldedForPrint = all(":is(.fold, .gaps details):not([open])");
  for (const fold of unfoldedForPrint) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of unfoldedForPrint) fold.open = false;
});

function followAddress() {
  if (revealable(location.hash)) reveal(revealable(location.hash));
}
addEventListener("hashchange", followAddress);
applyFilters();
markSection();
followAddress();
