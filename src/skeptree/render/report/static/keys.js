// Single keys. The app adds its own to `keys`.
function step(by) {
  const concerns = all(".concern:not([hidden])");
  const passed = (concern) => concern.getBoundingClientRect().bottom < 80;
  const current = concerns.find((concern) => concern === currentConcern());
  const inView = current && !passed(current) && current.getBoundingClientRect().top < innerHeight;
  const next = inView ? concerns[concerns.indexOf(current) + by] : concerns.find((concern) => !passed(concern));
  const target = next ?? (inView ? null : concerns.at(-1));
  if (target) reveal(target);
}

const keys = {
  j: () => step(1),
  k: () => step(-1),
  q(concern) {
    const links = concern ? all("[data-quote]", concern).filter((link) => !link.closest("details:not([open])")) : [];
    const link = links[(links.indexOf(one(".quote.current [data-quote]")) + 1) % links.length];
    link?.click();
  },
  t: (concern) => concern?.querySelector(".trail")?.toggleAttribute("open"),
  "/": () => one("#filters input")?.focus(),
  "?": () => one("#keys").showModal(),
};

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") return closePaper();
  const busy = event.target.closest("textarea, select, input:not([type='checkbox'])") || one("dialog[open]");
  if (busy || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!one("#use-keys").checked || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key](currentConcern());
});
document.addEventListener("focusin", ({ target }) => {
  if (target.matches(":focus-visible") && target.closest(".concern")) choose(target.closest(".concern"));
});
one("#show-keys").addEventListener("click", keys["?"]);
one("#close-keys").addEventListener("click", () => one("#keys").close());
