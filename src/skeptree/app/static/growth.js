// Follows a run until it ends. The server draws the trees.
const growth = document.querySelector("#growth[data-from]");
let drawn = "";

async function follow() {
  const contact = document.querySelector("#contact");
  try {
    const reply = await request(growth.dataset.from);
    if (reply.status === 204) return location.reload();
    const fresh = await reply.text();
    if (fresh !== drawn) growth.innerHTML = drawn = fresh;
    tell(contact, "");
  } catch {
    if (!contact.textContent) tell(contact, NO_CONTACT, true);
  }
  setTimeout(follow, 600);
}
if (growth) follow();
