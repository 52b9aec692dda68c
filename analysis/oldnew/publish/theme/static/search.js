// Looks for a phrase in the prose, and marks it on arrival. Sphinx's search drops signs and digits, as in "CS+".
(() => {
  const SAME = { "-": "[-−–]", "−": "[-−–]", "'": "['’′]", "’": "['’′]", "′": "['’′]", " ": "\\s+" };
  const WEIGHTS = { heading: 0, caption: 1, text: 1, row: 2 };
  const AROUND = 110; // characters on either side of a match
  const element = (name, properties, ...children) => {
    const made = Object.assign(document.createElement(name), properties);
    made.append(...children);
    return made;
  };

  // A word matches from its start, and a number as a whole: "Figure 2" is not "Figure 21".
  function pattern(phrase) {
    const body = [...phrase].map((sign) => SAME[sign] ?? sign.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&")).join("");
    return (/^[a-z\d]/i.test(phrase) ? "(?<![a-z\\d])" : "") + body + (/\d$/.test(phrase) ? "(?!\\d)" : "");
  }
  const anyOf = (phrases) => new RegExp(phrases.map(pattern).join("|"), "giu");

  function mark(root, phrases) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const nodes = [];
    let text = "";
    while (walker.nextNode()) {
      if (walker.currentNode.parentElement.closest(".tools, .math")) continue;
      nodes.push([walker.currentNode, text.length]);
      text += walker.currentNode.data;
    }
    // From the end, so that earlier offsets stay true. A match may run over several elements.
    for (const match of [...text.matchAll(anyOf(phrases))].reverse()) {
      for (const [node, offset] of nodes) {
        const start = Math.max(match.index - offset, 0);
        const end = Math.min(match.index + match[0].length - offset, node.length);
        if (start >= end) continue;
        const found = node.splitText(start);
        found.splitText(end - start);
        found.replaceWith(element("mark", {}, found.data));
      }
    }
  }

  function excerpt(text, at) {
    const start = at < AROUND ? 0 : text.lastIndexOf(" ", at - AROUND) + 1;
    const end = text.indexOf(" ", at + AROUND);
    return (start ? "… " : "") + (end < 0 ? text.slice(start) : `${text.slice(start, end)} …`);
  }

  function find(phrases) {
    const each = phrases.map((phrase) => anyOf([phrase]));
    const found = PASSAGES.filter((passage) => each.every((phrase) => passage.at(-1).search(phrase) >= 0));
    return found
      .map(([page, anchor, chapter, section, kind, text]) => {
        const at = text.search(each[0]);
        const isNamed = kind === "caption" && at === 0 && /\d$/.test(phrases[0]);
        return { page, anchor, chapter, section, text, at, weight: isNamed ? -1 : WEIGHTS[kind] };
      })
      .sort((one, other) => one.weight - other.weight);
  }

  function search(query, list) {
    let phrases = [query];
    if (!find(phrases).length) phrases = query.split(" ");
    const found = find(phrases);
    const marks = new URLSearchParams(phrases.map((phrase) => ["mark", phrase]));
    for (const { page, anchor, chapter, section, text, at } of found) {
      const place = [chapter, section].filter(Boolean).join(" › ");
      const words = element("p", {}, excerpt(text, at));
      mark(words, phrases);
      list.append(element("li", {}, element("a", { href: `${page}?${marks}#${anchor}` }, place), words));
    }
    const count = found.length === 1 ? "One passage has" : `${found.length || "No"} passages have`;
    const what = phrases.map((phrase) => `“${phrase}”`).join(" and ");
    document.getElementById("search-summary").textContent = `${count} ${what}.`;
  }

  const asked = new URLSearchParams(location.search);
  const list = document.getElementById("search-results");
  const query = (asked.get("q") ?? "").replace(/["“”]/g, "").trim().replace(/\s+/g, " ");
  if (list) document.querySelector("form.search input").value = query;
  if (list && query) search(query, list);
  const passage = document.getElementById(location.hash.slice(1));
  if (passage && asked.get("mark")) mark(passage, asked.getAll("mark"));
})();
