// A link to a code cell unfolds it.
function unfold(hash) {
  const target = hash && document.getElementById(decodeURIComponent(hash.slice(1)));
  if (target instanceof HTMLDetailsElement) target.open = true;
}
addEventListener("hashchange", () => unfold(location.hash));
addEventListener("click", (event) => unfold(event.target.closest("a[href^='#cell-']")?.hash));
unfold(location.hash);

// A caption leaves its table's scrolling box, so that it wraps to the page and stays in view.
for (const caption of document.querySelectorAll(".pst-scrollable-table-container > table > caption")) {
  const table = caption.parentElement;
  const above = Object.assign(document.createElement("p"), { className: "table-caption", id: table.id });
  above.append(...caption.childNodes);
  caption.remove();
  table.removeAttribute("id");
  table.setAttribute("aria-labelledby", above.id);
  table.parentElement.before(above);
}

// Search fetches each page that it found, for an excerpt, which a browser forbids from a folder.
if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;
