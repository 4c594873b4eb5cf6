// Once the last list of countries has one chosen, another empty list follows it.
const lists = document.querySelector("[data-countries]");
lists.addEventListener("change", ({ target }) => {
  if (target !== lists.lastElementChild || !target.value) return;
  const next = target.cloneNode(true);
  next.value = "";
  lists.append(next);
  target.options[0].text = lists.dataset.remove;
});
