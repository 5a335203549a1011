// Every form is sent from here, so that an error appears beside it and nothing typed is lost.
const NO_CONTACT = "The app does not answer. Start `skeptree serve` again and open the address it prints.";

async function request(address, body) {
  const reply = await fetch(address, body && { method: "POST", body }).catch(() => {
    throw new Error(NO_CONTACT);
  });
  if (!reply.ok) throw new Error(await reply.text());
  return reply;
}

function tell(status, text, failure = false) {
  status.textContent = text;
  status.classList.toggle("failure", failure);
}

function fieldsOf(form, submitter) {
  const fields = new FormData();
  for (const [name, value] of new FormData(form, submitter)) if (value.name !== "") fields.append(name, value);
  const bytes = [...fields.values()].reduce((sum, value) => sum + (value.size ?? 0), 0);
  if (bytes > form.dataset.most - 10000) throw new Error(form.dataset.tooLarge);
  return fields;
}

let lastMark = Promise.resolve(); // marks go one by one, or an older answer could undo a newer one on the page

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const status = form.querySelector(".status");
  if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  const typed = form.querySelector("[data-draft]");
  form.ariaBusy = "true";
  if (typed) typed.readOnly = true;
  tell(status, form.dataset.busy ?? "");
  try {
    const fields = fieldsOf(form, event.submitter);
    const send = () => request(form.action, fields);
    const reply = await (fields.has("state") ? (lastMark = lastMark.then(send, send)) : send());
    if (typed) sessionStorage.removeItem(typed.dataset.draft);
    if ("fresh" in form.dataset) showFresh(await reply.text(), form);
    else location.assign((await reply.json()).go);
    tell(status, "");
  } catch (error) {
    tell(status, error.message, true);
  }
  form.ariaBusy = null;
  if (typed) typed.readOnly = false;
});

for (const field of document.querySelectorAll("[data-draft]")) {
  const draft = sessionStorage.getItem(field.dataset.draft);
  if (draft) {
    field.value = draft;
    field.closest(".drawer")?.removeAttribute("hidden");
  }
  field.addEventListener("input", () => sessionStorage.setItem(field.dataset.draft, field.value));
  field.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) field.form.requestSubmit(field.form.querySelector("[data-usual]"));
  });
}

// The file field covers the whole drop area, so the browser does the dropping.
for (const field of document.querySelectorAll(".drop input")) {
  field.addEventListener("change", () => {
    if (field.files.length) field.nextElementSibling.textContent = field.files[0].name;
  });
  field.addEventListener("dragenter", () => field.parentElement.classList.add("over"));
  for (const end of ["dragleave", "drop"]) field.addEventListener(end, () => field.parentElement.classList.remove("over"));
}
