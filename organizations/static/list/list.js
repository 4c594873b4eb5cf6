// The filters above the list of organizations are folds. Here they learn to behave like menus.
const openFilter = () => document.querySelector(".bf-choose[open]");

document.addEventListener("click", ({ target }) => {
  if (!target.closest(".bf-choose")) openFilter()?.removeAttribute("open");
  if (target.matches("[aria-controls=more_filters]")) {
    const more = document.getElementById("more_filters");
    more.hidden = !more.hidden;
    target.setAttribute("aria-expanded", !more.hidden);
  }
});

document.addEventListener("keydown", ({ key }) => {
  const filter = openFilter();
  if (key !== "Escape" || !filter) return;
  filter.open = false;
  filter.firstElementChild.focus();
});

for (const filter of document.querySelectorAll(".bf-choose")) {
  filter.addEventListener("toggle", () => {
    const room = filter.parentElement.getBoundingClientRect().right - filter.getBoundingClientRect().left;
    filter.classList.toggle("at-the-edge", filter.lastElementChild.offsetWidth > room);
  });
}
