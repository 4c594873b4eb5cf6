// A part of the page that is fetched in the background may meet the login page, or a click may fail.
// Reloading then shows how things stand, where htmx would paste in the wrong page or say nothing.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const signedOut = new URL(detail.xhr.responseURL).searchParams.has("next");
  if (signedOut || (detail.isError && detail.requestConfig.verb === "post")) {
    detail.shouldSwap = false;
    location.reload();
  }
});

// A typed note or message is not lost unasked when another button or a link leaves the page.
const typedForm = () => document.querySelector("form[data-typed]");
document.addEventListener("input", ({ target }) => target.closest("[data-keeps-typing]")?.setAttribute("data-typed", ""));
document.addEventListener("submit", ({ target }) => target.removeAttribute("data-typed"));
window.addEventListener("beforeunload", (event) => typedForm() && event.preventDefault());

// An e-mail file that is too large is refused before it is sent. Dragging one over the record unfolds its field.
document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-most-bytes]")) return;
  target.setCustomValidity(target.files[0]?.size > target.dataset.mostBytes ? target.dataset.tooLarge : "");
  target.reportValidity();
});
document.addEventListener("dragenter", ({ dataTransfer }) => {
  const fold = document.querySelector("#mail_file_fold");
  if (!fold || fold.open || !dataTransfer.types.includes("Files")) return;
  fold.open = true;
  fold.scrollIntoView({ block: "center" });
});

// A menu closes with Escape, or with a click elsewhere.
const openMenu = () => document.querySelector(".bf-menu[open]");
document.addEventListener("click", ({ target }) => openMenu()?.contains(target) || openMenu()?.removeAttribute("open"));
document.addEventListener("keydown", ({ key }) => {
  const menu = openMenu();
  if (key !== "Escape" || !menu) return;
  menu.open = false;
  menu.firstElementChild.focus();
});

// On a phone, stage and owner start folded, so that the timeline begins on the first screen.
function foldOnPhone() {
  for (const fold of document.querySelectorAll("[data-folds-on-phone]")) {
    fold.open = !fold.firstElementChild.offsetHeight; // the stylesheet hides its summary where there is room
    fold.removeAttribute("data-folds-on-phone");
  }
}
document.addEventListener("DOMContentLoaded", foldOnPhone);

// When an organization's page is drawn anew, open folds stay open, and the form stays only if it was typed into.
let openFolds = [];
const foldName = (fold) => fold.id || fold.closest(".bf-value, section").textContent.trim().slice(0, 40) + fold.firstElementChild.textContent;
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!detail.target.matches(".bf-page")) return;
  openFolds = [...detail.target.querySelectorAll("section details[open], details[id][open]")].map(foldName);
  if (!typedForm()) document.querySelector("#relationship_form")?.removeAttribute("id");
});
document.addEventListener("htmx:afterSwap", () => {
  foldOnPhone();
  for (const fold of document.querySelectorAll(".bf-page :is(section details, details[id])")) fold.open ||= openFolds.includes(foldName(fold));
  openFolds = [];
});
