// A part of the page that is fetched in the background may meet the login page, or a click may fail.
// Reloading then shows how things stand, where htmx would paste in the wrong page or say nothing.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const signedOut = new URL(detail.xhr.responseURL).searchParams.has("next");
  if (signedOut || (detail.isError && detail.requestConfig.verb === "post")) {
    detail.shouldSwap = false;
    location.reload();
  }
});
