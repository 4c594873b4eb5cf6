// Refuses what is too large before it is sent, with a message rather than the server's bare error.
const form = document.getElementById("upload");
const { bytes, pasted, fileMessage, pastedMessage } = form.dataset;
const FORM_OVERHEAD = 10000;

form.elements.file.addEventListener("change", ({ target }) => {
  target.setCustomValidity(target.files[0]?.size > bytes ? fileMessage : "");
  target.reportValidity();
});
form.elements.pasted.addEventListener("input", ({ target }) => {
  const size = new Blob([target.value.replaceAll("\n", "\r\n")]).size + FORM_OVERHEAD;
  target.setCustomValidity(size > pasted ? pastedMessage : "");
});
