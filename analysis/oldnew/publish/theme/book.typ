// The look of the PDF. It uses the fonts that Typst carries, and the machine's only for scripts that those lack.

#let imprint = json(bytes(sys.inputs.imprint))
#let one-page = imprint.chapters == 1

#let accent = rgb("#17587f")
#let muted = luma(90)
#let alert = rgb("#9a3412")
#let measure-width = 142mm
// Figures and tables may reach into both margins, to the 165 mm at which figures are drawn.
#let overhang = 11.5mm
#let full-width = measure-width + 2 * overhang

#let capitals(body, size: 8.5pt, fill: muted) = text(size: size, fill: fill, tracking: 0.09em, upper(body))
#let stamp = if imprint.stamp != none { strong(capitals(imprint.stamp, fill: alert, size: 8pt)) }

#let anchor(name, _) = [#metadata(none)#label(name)]
#let refer(name, body) = link(label(name), body)

#let on-opening-page() = here().page() in query(selector.or(<part>, <start>)).map(it => it.location().page())

// A part starts a page, and its chapters run on.
#let chapter(part, opens-part, body) = {
  if opens-part {
    pagebreak(weak: true)
    [#metadata(part) <part>]
    block(below: 0pt, sticky: true, capitals(part, fill: accent))
    v(11pt, weak: true)
  }
  body
}

#let equation(number, body) = block(width: 100%, above: 1.1em, below: 1.1em, breakable: false, context {
  let room = measure-width - if number == none { 0mm } else { 10mm }
  let width = measure(body).width
  let formula = if width > room { scale(room / width * 100%, reflow: true, box(width: width, body)) } else { body }
  let gutter = if width > room - 10mm { 0mm } else { 10mm }
  if number == none { align(center, formula) } else {
    grid(columns: (gutter, 1fr, 10mm), align: (left, center + horizon, right + horizon), [], formula, number)
  }
})

#let caption-number(body) = [#strong(body) #text(fill: muted)[|]]
#let caption(sticky, body) = block(width: measure-width, above: 0.9em, below: 0.8em, sticky: sticky, {
  set text(size: 9pt)
  set par(leading: 0.52em, first-line-indent: 0pt)
  set align(left)
  body
})

#let picture(path, alt, _) = context {
  let path = imprint.site + "/" + path
  let natural = measure(image(path))
  let factor = calc.min(1, full-width / natural.width, 195mm / natural.height)
  pad(x: -overhang, align(center, image(path, alt: alt, width: natural.width * factor)))
}

// Figures and tables stand where the text puts them. Sections are so short that floats would drift out of them.
#let plate(body) = block(width: 100%, above: 1.7em, below: 1.7em, breakable: false, body)

#let tabular(body) = context block(
  above: 1.5em, below: 1.7em, breakable: measure(body, width: measure-width).height > 90mm, body,
)

// The type shrinks until each column has room for its longest word; spare room is shared out.
// A table of sentences states its columns' shares, and takes the full width.
#let fitted(characters, columns, sentences, body) = {
  let size = calc.min(8.8pt, full-width / (0.5 * characters + 0.9 * columns))
  set text(size: size, number-width: "tabular", hyphenate: false)
  set par(justify: false, leading: 0.45em, first-line-indent: 0pt)
  set table(stroke: none)
  set table.hline(stroke: 0.4pt)
  set table.cell(breakable: false)
  show table.cell.where(y: 0): set text(weight: "semibold")
  show table.cell.where(y: 0): set align(bottom)
  let padded(gap) = {
    show table: it => block(stroke: (y: 0.8pt), inset: (y: 1.5pt), it)
    set table(inset: (x, y) => (
      left: if x == 0 { 0.2em } else { 0.45em + gap },
      right: if x == columns - 1 { 0.2em } else { 0.45em + gap },
      y: 0.36em,
    ))
    body
  }
  context {
    let natural = if sentences { full-width } else { measure(padded(0pt)).width + 0.5pt }
    let width = calc.min(calc.max(natural, measure-width), full-width)
    let gap = calc.clamp((width - natural).pt() / calc.max(2 * columns - 2, 1), 0, 30) * 1pt
    pad(x: (measure-width - width) / 2, padded(gap))
  }
}

#let tone(name, body) = text(
  fill: (good: rgb("#17663a"), fair: rgb("#805500"), bad: rgb("#a3261c"), plain: muted).at(name),
  body,
)

#let aside-title(body) = block(sticky: true, below: 0.7em, strong(body))
#let aside(body) = block(
  width: 100%, above: 1.3em, below: 1.3em, inset: (x: 10pt, y: 9pt),
  fill: luma(246), stroke: (left: 1.2pt + accent), text(size: 9.8pt, body),
)

#let reference(body) = block(spacing: 0.75em, breakable: false, pad(left: 1.4em, {
  set text(size: 9.5pt)
  set par(justify: false, first-line-indent: (amount: -1.4em, all: true), leading: 0.5em)
  body
  parbreak()
}))

#let horizontalrule = align(center, line(length: 20%, stroke: 0.4pt))

#let title-block = {
  set par(justify: false, first-line-indent: 0pt, leading: 0.45em)
  set text(hyphenate: false)
  block(text(size: 27pt, weight: "semibold", imprint.title))
  if imprint.subtitle != none { block(above: 1.6em, text(size: 15pt, style: "italic", imprint.subtitle)) }
  block(above: 2.2em, below: 1.6em, line(length: 24mm, stroke: 1pt + accent))
  block(text(size: 12pt, imprint.author))
  block(above: 0.9em, text(fill: muted, imprint.facts.date))
  if imprint.banner != none {
    block(above: 2.4em, width: 100%, inset: 10pt, stroke: (left: 1.2pt + alert), fill: rgb("#fff3e8"),
      text(fill: alert, imprint.banner))
  }
}

#let contents = {
  set par(first-line-indent: 0pt, justify: false)
  set outline.entry(fill: none)
  show link: set text(fill: black)
  show outline.entry.where(level: 1): it => context {
    // A part is named above the first chapter after its mark.
    let here = it.element.location()
    let mark = query(selector(<part>).before(here)).at(-1, default: none)
    if mark != none and query(heading.where(level: 1).after(mark.location())).first().location() == here {
      block(above: 1.7em, below: 0.8em, sticky: true, capitals(mark.value, fill: accent))
    }
    block(above: 0.85em, below: 0.55em, it)
  }
  show outline.entry.where(level: 2): set text(size: 9.5pt)
  show outline.entry.where(level: 2): set block(above: 0.55em)
  block(below: 1.2em, text(size: if one-page { 13pt } else { 17pt }, weight: "semibold")[Contents])
  context outline(title: none, indent: 1.2em, depth: if query(heading.where(level: 1)).len() > 12 { 1 } else { 2 })
}

#let running-head = context {
  let page = here().page()
  // The head names the chapter that is at the top of the page.
  let begun(at) = at.page < page or (at.page == page and at.y < 35mm)
  let chapters = query(heading.where(level: 1)).filter(it => begun(it.location().position()))
  set text(size: 8.5pt, fill: muted, style: "italic")
  if chapters != () and not on-opening-page() { align(center, if one-page { imprint.title } else { chapters.last().body }) }
}

#let book(body) = {
  set document(title: imprint.title, author: imprint.author)
  set page(
    paper: "a4",
    margin: (x: (210mm - measure-width) / 2, top: 26mm, bottom: 26mm),
    header: running-head,
    footer: context grid(
      columns: (1fr, auto, 1fr), stamp, if here().page() > 1 { text(size: 9pt, counter(page).display()) }, [],
    ),
  )
  set text(font: "Libertinus Serif", size: 10.5pt, lang: "en", region: "GB")
  set par(justify: true, leading: 0.62em, spacing: 0.62em, first-line-indent: 1.2em)
  set smartquote(enabled: false)
  set list(indent: 0.6em, spacing: 0.75em)
  set enum(indent: 0.6em, spacing: 0.75em)
  show selector.or(list, enum, terms): set block(spacing: 1em)
  show math.equation: set text(font: "New Computer Modern Math", size: 0.96em)
  show link: set text(fill: accent)
  show raw.where(block: true): it => block(
    width: 100%, spacing: 1.2em, inset: 8pt, fill: luma(246), breakable: it.text.split("\n").len() > 12,
    text(size: 7.2pt, { set par(justify: false); it }),
  )
  show heading: set text(weight: "semibold", hyphenate: false)
  show heading: set par(justify: false, leading: 0.45em)
  show heading.where(level: 1): set text(size: if one-page { 14.5pt } else { 17pt })
  show heading.where(level: 1): set block(above: if one-page { 22pt } else { 30pt }, below: 13pt)
  show heading.where(level: 2): set text(size: 12.5pt)
  show heading.where(level: 2): set block(above: 19pt, below: 9pt)
  show heading.where(level: 3): set text(size: 10.5pt, style: "italic")
  show heading.where(level: 3): set block(above: 14pt, below: 8pt)

  v(if one-page { 20mm } else { 52mm })
  title-block
  if one-page { v(16mm) } else { pagebreak() }
  contents
  pagebreak()
  [#metadata(none) <start>]
  body
}
