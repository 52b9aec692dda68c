(() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const targetOf = (hash) => (hash ? document.getElementById(decodeURIComponent(hash.slice(1))) : null);

  // A table that is wider than the page becomes a card for each row, with the headings beside the values.
  function fitTables() {
    const tables = all(".bd-article table.table");
    tables.forEach((table) => table.classList.remove("stacked"));
    for (const table of tables.filter((each) => each.offsetWidth > each.parentElement.clientWidth + 1)) {
      const headings = all("thead th", table).map((heading) => heading.textContent.trim());
      all("td", table).forEach((cell) => (cell.dataset.heading = headings[cell.cellIndex] ?? ""));
      table.classList.add("stacked");
    }
  }
  let width = innerWidth;
  addEventListener("resize", () => width !== (width = innerWidth) && fitTables());
  fitTables();

  // A link to a code cell unfolds it.
  function arrive(hash = location.hash) {
    const target = targetOf(hash);
    if (target?.matches(".cell")) target.querySelector("details").open = true;
    target?.scrollIntoView({ behavior: "instant" });
  }
  addEventListener("hashchange", () => arrive());
  arrive();

  // Figures and formulas take their room late, and push the passage down. A reader who has moved on is left alone.
  let moved = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  for (const event of ["wheel", "touchmove", "keydown", "pointerdown"]) addEventListener(event, () => (moved = true));
  addEventListener("load", async () => {
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    if (!moved) arrive();
  });

  // A figure opens larger, over the page. It has an entry in the history, so that Back closes it.
  function enlarge(figure) {
    const viewer = Object.assign(document.createElement("dialog"), { className: "viewer", ariaLabel: "Figure" });
    viewer.innerHTML = "<header><button autofocus>← Back to the text</button></header><div tabindex='0'></div>";
    const picture = figure.querySelector("img");
    const larger = Object.assign(new Image(), { src: picture.src, alt: picture.alt });
    larger.style.width = `${Math.max(1.4 * picture.clientWidth, parseFloat(picture.style.width) || 0)}px`;
    viewer.lastChild.append(larger);
    viewer.append(...all("figcaption > *", figure).map((part) => part.cloneNode(true)));
    all(".headerlink, a[href^='#cell-']", viewer).forEach((link) => link.remove());
    all("[id]", viewer).forEach((part) => part.removeAttribute("id"));
    viewer.querySelector("button").onclick = () => history.back();
    viewer.oncancel = () => history.back();
    viewer.onkeydown = (event) => event.stopPropagation(); // The theme would swallow Escape.
    addEventListener("popstate", () => viewer.remove(), { once: true });
    history.pushState(null, "");
    document.body.append(viewer);
    viewer.showModal();
  }

  addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (!link || event.ctrlKey || event.metaKey) return;
    if (link.matches("figure a.image-reference")) {
      event.preventDefault();
      enlarge(link.closest("figure"));
    } else if (link.getAttribute("href").startsWith("#")) {
      link.closest("dialog:not(.viewer)")?.close(); // A phone's drawer would stay over the text.
      if (link.hash === location.hash) arrive();
    }
  });
})();
