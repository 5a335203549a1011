// The run can start only while the estimate on show belongs to the form as it stands.
const setup = document.querySelector("#setup");
if (setup) {
  const [estimate, start] = [setup.querySelector("#estimate"), setup.querySelector("#start")];
  let latest = 0;
  let pause;

  const update = async () => {
    const mine = latest;
    const shown = document.createElement("div");
    try {
      shown.innerHTML = await (await request(setup.dataset.estimate, fieldsOf(setup))).text();
    } catch (error) {
      tell(shown, error.message, true);
    }
    if (mine !== latest) return;
    estimate.replaceChildren(shown);
    estimate.ariaBusy = null;
    start.disabled = shown.classList.contains("failure");
  };

  setup.addEventListener("input", ({ target }) => {
    if (target.name === "yes") return;
    latest += 1;
    start.disabled = true;
    estimate.ariaBusy = "true";
    clearTimeout(pause);
    pause = setTimeout(update, 250);
  });
  addEventListener("pageshow", update);
}
