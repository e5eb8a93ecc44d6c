// The built-in letter, set in Typst from the same words.
#let data = json(bytes(sys.inputs.letter))
#let (ink, grey) = (rgb("#1f4e79"), rgb("#5b6470"))
#set document(title: data.title)
#set text(font: data.fonts, size: 9.75pt, lang: data.language, fill: rgb("#1d232b"))
#set page(paper: "a4", margin: (x: 51pt, top: 36pt, bottom: 45pt), footer: context {
  text(7.5pt, grey)[#data.reference #h(1fr) #counter(page).display("1 / 1", both: true)]
})
#show heading: set text(fill: ink)
#show heading.where(level: 2): set text(10.5pt)

#if data.is_branded {
  block(fill: ink.lighten(92%), inset: 8pt, radius: 5pt, grid(
    columns: (1fr, auto), image("templates/logo.svg", height: 30pt, alt: data.organisation),
    text(8pt)[#strong(data.organisation) \ 1 High Street \ #link("https://example.org/people")[example.org/people]],
  ))
} else [
  #text(12pt, ink, strong(data.organisation)) \ #text(8pt, grey, data.dateline)
  #line(length: 100%, stroke: 1.5pt + ink)
]
= #data.title
#text(11pt, strong(data.name)) \ #text(9pt, grey)[#data.reference \ #data.unit]
#table(
  columns: (90pt, 1fr), stroke: none, inset: 8pt, align: (center, horizon),
  fill: (x, _) => if x == 0 { ink } else { ink.lighten(92%) },
  text(white)[#text(8pt, data.headings.at(0)) \ #text(25pt, strong(data.grade))],
  [#strong(data.meaning) \ #data.summary.join(" ")],
)
#data.why.join()
== #data.headings.at(1)
#let chart(bar, median, standing) = if bar != none {
  box(width: 78pt, height: 6pt, fill: luma(230), {
    place(rect(width: bar * 1%, height: 6pt, fill: ink))
    if median != none { place(dx: median * 1%, dy: -2pt, rect(width: 1.5pt, height: 10pt, fill: black)) }
  })
  text(8pt, grey)[ #standing]
}
#text(9pt, table(
  columns: (1fr, ..data.periods.map(_ => 12%), 12%, 9%, 25%, 9%, 9%), stroke: (bottom: luma(220)),
  table.header(
    data.headings.at(2), ..data.periods, data.period, ..data.headings.slice(4, 8),
  ),
  ..data.rows.map(r => (
    r.label, ..r.earlier, r.result, r.level, chart(r.bar, r.median, r.standing), r.weight, r.points,
  )).flatten(),
  table.cell(colspan: 5 + data.periods.len(), strong(data.headings.at(8))), strong(data.score),
))
#text(8pt, grey, data.note)
#if data.goals.len() > 0 [== #data.headings.at(14)
  #text(9pt, table(
    columns: (1fr, 9%, 15%, 15%, 11%), stroke: (bottom: luma(220)),
    table.header(..data.headings.slice(15)), ..data.goals.map(g => g.slice(0, 5)).flatten(),
  ))]
#if data.strengths != "" [== #data.headings.at(9)
  #data.strengths]
#if data.room != "" [== #data.headings.at(10)
  #data.room]
== #data.headings.at(11)
#data.outlook
#list(..data.steps)
#data.caveat
== #data.headings.at(12)
#block(stroke: (left: 2pt + ink.lighten(70%)), inset: (left: 9pt), data.comment.join(parbreak()))
== #data.headings.at(13)
#data.software #data.appeal

#if data.is_branded { image("templates/signature.png", height: 27pt, alt: data.signatory) }
#strong(data.signatory) \ #text(9pt, grey, data.signatory_title)
