// The look of every PDF. The document arrives as data: see documents.py.
#let data = json(bytes(sys.inputs.document))
#let faint = luma(95)

#set document(title: data.title, date: none)
#set page(
  paper: sys.inputs.paper,
  margin: (x: 2.2cm, top: 2cm, bottom: 2.3cm),
  footer: context text(size: 8.5pt, fill: faint)[
    #data.footer #h(1fr) Page #counter(page).display() of #counter(page).final().first()
  ],
)
#set text(font: ("Libertinus Serif", "DejaVu Sans"), size: 11pt, lang: "en", hyphenate: false)
#set par(leading: 0.62em, spacing: 0.95em)
#set raw(theme: none)
#set table(stroke: (_, y) => (bottom: if y == 0 { 0.7pt } else { 0.3pt + luma(170) }), inset: (x: 7pt, y: 4.5pt))
#show table: set text(size: 10pt)
#show table.cell.where(y: 0): strong
#show raw: set text(size: 8.6pt)
#show raw.where(block: true): set block(fill: luma(244), inset: 7pt, radius: 2pt, width: 100%)
#show heading: set block(above: 1.5em, below: 0.8em)
#show link: it => it.body

// Kept on one page, unless it is taller than this share of one.
#let whole-if-short(body, share) = layout(space => {
  block(breakable: measure(body, width: space.width).height > share * space.height, width: 100%, body)
})
#show figure.where(kind: table): set block(above: 1em, below: 1em)

#let rule = line(length: 100%, stroke: 0.4pt + faint)

#let picture(file) = layout(space => {
  let natural = measure(image(file))
  let scale = calc.min(0.85, space.width / natural.width, 11cm / natural.height)
  align(center, image(file, width: natural.width * scale))
})

#let answer-boxes(labels) = block(breakable: false, grid(
  columns: (1fr, 7.5cm), gutter: 6pt, align: (right + horizon, left),
  ..labels.map(((label, note)) => (
    [#text(size: 9.5pt, fill: faint, note) #h(4pt) #strong(label)],
    rect(width: 100%, height: 0.95cm, stroke: 0.7pt),
  )).flatten(),
))

#let shown(part) = {
  if part.kind == "markdown" {
    show figure: set block(breakable: part.markup.split("\n").len() > 25)  // only a long table is cut
    eval(part.markup, mode: "markup", scope: (horizontalrule: rule))
    parbreak()
  } else if part.kind == "plain" {
    par(text(weight: if part.bold { "bold" } else { "regular" }, part.text))
  } else if part.kind == "code" {
    raw(part.text, block: true)
  } else if part.kind == "output" {
    show raw.where(block: true): set block(fill: none, stroke: (left: 1pt + luma(170)))
    raw(part.text, block: true)
  } else if part.kind == "picture" {
    picture(part.file)
  } else if part.kind == "room" {
    block(height: part.lines * 0.8cm, breakable: false)
  } else if part.kind == "boxes" {
    answer-boxes(part.labels)
  } else if part.kind == "question" {
    let body = {
      block(sticky: true, below: 0.8em, width: 100%, stroke: (top: 0.5pt), inset: (top: 6pt))[
        #strong(part.heading) #h(1fr) #part.aside
      ]
      part.blocks.map(shown).join()
    }
    block(above: 1.6em, below: 1.6em, if part.together { whole-if-short(body, 0.8) } else { body })
  }
}

#block(below: 1.1em, text(size: 19pt, weight: "bold", data.title))
#data.blocks.map(shown).join()
