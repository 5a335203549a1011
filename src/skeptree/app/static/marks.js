// Marks and questions in the report. The server answers with the whole page, and the changed parts are swapped in.
function showFresh(html, form) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const concern = form.closest(".concern");
  const ranks = (page) => all(".concern", page).map((c) => `${c.id} ${c.dataset.rank} ${c.dataset.severity}`).sort().join();
  if (form.elements.question) form.reset();
  if (ranks(fresh) !== ranks(document)) {
    history.replaceState(null, "", `#${concern?.id ?? "asked"}`);
    history.scrollRestoration = "manual";
    return location.reload();
  }
  const focused = form.contains(document.activeElement);
  for (const part of all("[data-live]")) {
    const copy = fresh.getElementById(part.id);
    if (copy && !copy.isEqualNode(part)) part.replaceWith(copy);
  }
  if (form.elements.question) adoptQuotes(fresh);
  if (form.closest(".drawer")) setDrawer(form.closest(".drawer"), false);
  if (focused) (one(".tick", form) ?? concern)?.focus({ preventScroll: true });
  applyFilters();
}

// An answer may quote words that nothing pointed at before.
function adoptQuotes(fresh) {
  const scrolled = leaves.scrollTop;
  one(".typeset").replaceWith(one(".typeset", fresh));
  all(".sheet").forEach((sheet, index) => {
    for (const patch of all(".lit, .tag", sheet)) patch.remove();
    sheet.append(...all(".lit, .tag", all(".sheet", fresh)[index]));
  });
  leaves.scrollTop = scrolled;
  makeCurrent(".lit", all(`[data-quotes~="${one(".quote.current [data-quote]")?.dataset.quote}"]`));
}

function setDrawer(drawer, open) {
  drawer.hidden = !open;
  one(`[data-opens="${drawer.id}"]`).ariaExpanded = open;
  if (open) one("textarea", drawer)?.focus();
}

for (const button of all("[data-opens]")) {
  const drawer = document.getElementById(button.dataset.opens);
  button.ariaExpanded = !drawer.hidden;
  button.addEventListener("click", () => setDrawer(drawer, drawer.hidden));
}

document.addEventListener("keydown", ({ key, target }) => {
  const drawer = key === "Escape" && target.closest(".drawer");
  if (!drawer) return;
  setDrawer(drawer, false);
  one(`[data-opens="${drawer.id}"]`).focus();
});

Object.assign(keys, {
  x: (concern) => concern?.querySelector(".tick")?.click(),
  r: (concern) => concern?.querySelector('[data-opens$=".note"]')?.click(),
  a: (concern) => concern?.querySelector('[data-opens$=".ask"]')?.click(),
});
