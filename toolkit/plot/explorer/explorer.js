// Fills the layers of Bokeh's map and the panel beside it. Users' text only ever becomes text nodes.

const MOST_LINES = 12000, LEAST_NAMES = 50, TOOLBAR = 30, INK = "#222222", MUTED = "#5f6368"
const $ = (id) => document.getElementById(id)
const scene = JSON.parse($("scene").textContent)
Bokeh.logger.set_level("warn")
const [plot, table] = await Promise.all(["map", "table"].map(async (id) =>
  (await Bokeh.embed.embed_item(scene.items[id], id)).roots[0].model))
const model = (name) => plot.document.get_model_by_name(name)
const rows = table.source.data, {a, b, weight} = model("all links").data
const everyone = Array.from(rows.x, (_, i) => i), names = Array.from(rows.name, String)
const hasShared = everyone.some((i) => rows.shared[i] > 0)

let coloring, areas, smallestFirst  // what the menus chose
let chosen = null, focus = null, ties = []  // a row, the rows that stay bright, and the chosen row's links
let scale = 1, fitted = 1  // pixels for a unit of the layout: now, and with everything in view

// The map

const code = (i) => rows[coloring.column][i]
const color = (i) => coloring.colors[code(i)]
const isRinged = (i) => focus ? i === chosen : rows.ringed[i] > 0
const pixel = (i) => [(rows.x[i] - plot.x_range.start) * scale, (plot.y_range.end - rows.y[i]) * scale]
const isInView = (i) => rows.x[i] > plot.x_range.start && rows.x[i] < plot.x_range.end
  && rows.y[i] > plot.y_range.start && rows.y[i] < plot.y_range.end

function diameter(i) {
  if (rows.disc[i]) return 2 * rows.disc[i] * scale
  const room = Math.min(fitted ** 0.3 * scale ** 0.7, 45)  // nodes grow slower than the gaps between them
  return Math.max(2, 0.45 * room ** 0.93) + (11 + 0.2 * room) * Math.sqrt(areas[i])
}

function fill(layer, items, columns) {
  model(layer).data = Object.fromEntries(Object.entries(columns).map(([key, of]) => [key, items.map(of)]))
}

function drawNodes(layer, items, alpha, named) {
  const isCrowded = named.size < items.length  // an edge then shows which node a name belongs to
  const hasEdge = (i) => hasShared ? rows.shared[i] > 0 : isCrowded && named.has(i) && !rows.disc[i]
  fill(layer, items, {
    x: (i) => rows.x[i], y: (i) => rows.y[i], size: diameter, color,
    marker: (i) => rows.square[i] > 0 ? "square" : "circle",
    edge: (i) => isRinged(i) || hasEdge(i) ? INK : "white",
    width: (i) => isRinged(i) ? 2.5 : hasEdge(i) ? 1 : Math.min(1, Math.max(0, diameter(i) - 4) / 6),
    alpha: (i) => rows.disc[i] ? 0.45 * alpha : alpha,
  })
}

function drawLinks(layer, items, tint, alpha) {
  const mean = items.reduce((sum, e) => sum + weight[e], 0) / items.length
  const width = Math.max(0.6, Math.min(1.5, 7 * items.length ** -0.3))
  fill(layer, items, {
    x0: (e) => rows.x[a[e]], y0: (e) => rows.y[a[e]], x1: (e) => rows.x[b[e]], y1: (e) => rows.y[b[e]],
    color: tint, alpha, width: (e) => width * Math.max(0.5, Math.min(5, Math.sqrt(weight[e] / mean))),
  })
}

// Name the nodes in turn: inside if that fits, and otherwise on a side where it covers no name and no node that came before it.
function drawNames(candidates) {
  const ruler = document.createElement("canvas").getContext("2d"), taken = [], placed = new Map()
  const marks = candidates.map((i) => [...pixel(i), ...Array(2).fill(rows.disc[i] ? 0 : 0.35 * diameter(i))])
  const hits = (boxes, [x, y, w, h]) => boxes.some((q) => Math.abs(x - q[0]) < w + q[2] && Math.abs(y - q[1]) < h + q[3])
  ruler.font = "bold 12px system-ui, sans-serif"
  candidates.forEach((i, turn) => {
    if (hits(taken, marks[turn]) && !isRinged(i)) return
    const text = names[i].length > 28 ? `${names[i].slice(0, 27)}…` : names[i].replace(/\s/g, " ")
    const [x, y] = marks[turn], w = ruler.measureText(text).width / 2 + 3, r = diameter(i) / 2 + 1
    const around = [[1, 0], [-1, 0], [0, -1], [0, 1], [0.9, -0.8], [-0.9, -0.8], [0.9, 0.8], [-0.9, 0.8]]
    const isInside = rows.disc[i] > 0 || w < r
    const free = (isInside ? [[0, 0]] : around).map(([u, v]) => [x + u * (r + w), y + v * (r + 8), w, 8])
      .filter((box) => !hits(taken, box) && box[0] > w && box[0] < plot.inner_width - TOOLBAR - w
        && box[1] > 8 && box[1] < plot.inner_height - 8)
    const box = (isInside ? [[]] : [marks, marks.slice(0, Math.max(turn, 12)), marks.slice(0, turn)])
      .flatMap((spared) => free.filter((box) => !hits(spared, box)))[0]
    if (!box) return
    taken.push(box)
    placed.set(i, {text, dx: box[0] - x, dy: box[1] - y})
  })
  fill("names", [...placed.keys()], {
    x: (i) => rows.x[i], y: (i) => rows.y[i], style: (i) => isRinged(i) ? "bold" : "normal",
    text: (i) => placed.get(i).text, dx: (i) => placed.get(i).dx, dy: (i) => placed.get(i).dy,
  })
  return placed
}

function draw() {
  scale = plot.inner_width / (plot.x_range.end - plot.x_range.start)
  const inView = everyone.map(isInView), lines = []
  for (let e = 0; e < a.length && lines.length < MOST_LINES; e++) if (inView[a[e]] || inView[b[e]]) lines.push(e)
  $("sample").textContent = focus || lines.length < MOST_LINES ? "" : `A random ${number(MOST_LINES)} ties in view are drawn.`
  const isInside = (e) => code(a[e]) === code(b[e]), inside = lines.filter(isInside).length
  const faint = (crowd) => Math.max(0.04, 0.55 * Math.max(1, crowd) ** -0.4)
  drawLinks("links", focus && lines.length > 2000 ? [] : lines, (e) => isInside(e) ? color(a[e]) : MUTED,
    (e) => focus ? 0.06 : faint(isInside(e) ? inside / 500 : (lines.length - inside) / 60))
  drawLinks("ties", ties, (e) => color(a[e] + b[e] - chosen), () => Math.min(0.8, 1.5 * faint(ties.length / 60)))

  const bright = smallestFirst.filter((i) => !focus || focus.has(i))
  const prominent = bright.filter((i) => inView[i]).reverse()
    .sort((i, j) => isRinged(j) - isRinged(i) || rows.disc[j] - rows.disc[i])
  const named = drawNames(prominent.slice(0, Math.min(300, Math.max(LEAST_NAMES, 4 * scale))))
  const isOnTop = (i) => !rows.disc[i] && (named.has(i) || isRinged(i))
  const onTop = [...bright.filter((i) => !isOnTop(i)), ...bright.filter(isOnTop)]
  drawNodes("nodes", focus ? smallestFirst : onTop, focus ? 0.1 : 1, named)
  // While the map moves, Bokeh thins a large layer and turns it grey. This one keeps the picture's colours.
  const kept = bright.length > plot.lod_threshold ? onTop.filter((i) => inView[i]).slice(-plot.lod_threshold) : []
  drawNodes("focus", focus ? onTop : kept, 1, named)
}

function look(x, y, pixels) {
  const [dx, dy] = [plot.inner_width / 2 / pixels, plot.inner_height / 2 / pixels]
  plot.x_range.setv({start: x - dx, end: x + dx})
  plot.y_range.setv({start: y - dy, end: y + dy})
}

function fit() {
  const reach = (values, sign) => everyone.reduce((far, i) => Math.max(far, sign * values[i] + rows.disc[i]), -1e9)
  const [left, right, bottom, top] = [-reach(rows.x, -1), reach(rows.x, 1), -reach(rows.y, -1), reach(rows.y, 1)]
  fitted = Math.min((plot.inner_width - 110) / Math.max(right - left, 4), (plot.inner_height - 60) / Math.max(top - bottom, 4))
  if (fitted > 0) look((left + right) / 2, (bottom + top) / 2, fitted)  // a hidden page has no size yet
}

// The node under the pointer or within a few pixels of it, and otherwise the disc that it is in.
function rowAt({sx, sy}) {
  let best = null, least = 6
  for (const i of everyone) {
    const [x, y] = pixel(i), distance = Math.hypot(x - sx, y - sy)
    if (distance > 30 && !rows.disc[i]) continue
    const gap = distance - diameter(i) / 2
    const cost = rows.disc[i] ? (gap < 0 ? 5.9 : 6) : gap + (focus && !focus.has(i) ? 4 : 0)
    if (cost < least) [best, least] = [i, cost]
  }
  return best
}

// The panel

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties)
  made.append(...children)
  return made
}

function number(x) {
  return x.toLocaleString("en", Math.abs(x) < 1000 ? {maximumSignificantDigits: 3} : {maximumFractionDigits: 0})
}

function factList(i, facts) {
  return element("dl", {}, ...facts.flatMap(({title, column, kind}) => {
    const value = rows[column][i]
    if (value === "" || Number.isNaN(value)) return []
    const text = typeof value === "string" ? value : kind === "measure" ? number(value)
      : `${Number.isInteger(value) ? value : +value.toPrecision(6)}`
    return [element("dt", {}, title), element("dd", {title: text}, text)]
  }))
}

function drawPanel() {
  $("legend").hidden = chosen !== null
  $("details").hidden = chosen === null
  if (chosen === null) return
  const sums = new Map()
  for (const e of ties) {
    const c = code(a[e] + b[e] - chosen)
    sums.set(c, (sums.get(c) ?? 0) + weight[e])
  }
  const bars = [...sums].sort((p, q) => q[1] - p[1] || p[0] - q[0]), total = bars.reduce((sum, bar) => sum + bar[1], 0)
  const leader = (c) => coloring.legend.find((key) => key.code === c)?.leaders ?? ""
  $("chosen").replaceChildren(names[chosen], " ",
    element("span", {className: "muted"}, rows.rank[chosen] ? `rank ${number(rows.rank[chosen])}` : ""))
  $("total").textContent = `${scene.weighted ? "Weight" : "Ties"} by ${coloring.title.toLowerCase()}: ${number(total)}`
  $("bars").replaceChildren(...bars.flatMap(([c, sum]) => [
    element("span", {title: leader(c)}, element("b", {}, coloring.names[c]),
      element("span", {className: "muted"}, c === code(chosen) ? " (own)" : leader(c) && ` (${leader(c)})`)),
    element("i", {style: `width: ${100 * sum / bars[0][1]}%; background: ${coloring.colors[c]}`}),
    element("output", {}, number(sum)),
  ]))
  $("facts").replaceChildren(factList(chosen, scene.facts))
}

function drawLegend() {
  $("legend").firstChild.textContent = `${coloring.title} (nodes): leaders`
  $("keys").replaceChildren(...coloring.legend.map(({code: c, name, count, leaders}) => {
    const shade = coloring.colors[c] ?? coloring.grey
    const onclick = ({currentTarget: key}) => {
      const pressed = key.ariaPressed === "true"
      choose(null, pressed ? null : everyone.filter((i) => c < 0 ? color(i) === shade : code(i) === c))
      key.ariaPressed = `${!pressed}`
    }
    return element("button", {onclick}, element("i", {style: `background: ${shade}`}),
      `${name} (${number(count)})${leaders ? ":" : ""}`, element("span", {className: "muted"}, leaders ?? ""))
  }))
}

// What the reader does

function choose(row, members = null) {
  chosen = row
  ties = []
  for (let e = 0; e < a.length; e++) if (a[e] === row || b[e] === row) ties.push(e)
  focus = row === null ? members && new Set(members) : new Set([row, ...ties.map((e) => a[e] + b[e] - row)])
  for (const key of $("keys").children) key.ariaPressed = "false"
  table.source.selected.indices = row === null ? [] : [row]
  if (row !== null && !isInView(row)) look(rows.x[row], rows.y[row], scale)
  drawPanel()
  draw()
}

function recolor() {
  coloring = scene.colorings[$("color").value]
  drawLegend()
  choose(chosen)
}

function resize() {
  const values = Array.from(rows[$("size").value] ?? []), known = values.filter(Number.isFinite)
  const low = known.reduce((p, q) => Math.min(p, q), 0), high = known.reduce((p, q) => Math.max(p, q), low)
  areas = everyone.map((i) => Number.isFinite(values[i]) ? (values[i] - low) / (high - low || 1) : 0)
  smallestFirst = [...everyone].sort((i, j) => rows.disc[j] - rows.disc[i] || areas[i] - areas[j] || j - i)
}

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim()
const searched = names.map(folded)

// An exact name first, then names that start with the text, then those that hold it, each by rank.
function matches() {
  const typed = $("search").value, text = folded(typed)
  const fitness = (i) => (names[i] === typed) + (searched[i] === text) + searched[i].startsWith(text)
  return text ? everyone.filter((i) => searched[i].includes(text)).sort((i, j) => fitness(j) - fitness(i)) : []
}

function hover(event) {
  const i = rowAt(event), tip = $("tip"), frame = $("map").getBoundingClientRect()
  tip.hidden = i === null
  if (i === null) return
  const brief = ["bridge", "degree", "strength", "n_communities", "constraint", $("size").value]
  const others = scene.facts.filter(({kind}) => kind !== "measure").slice(0, 10)
  const scores = scene.facts.filter(({kind, column}) => kind === "measure" && brief.includes(column))
  tip.replaceChildren(element("h2", {}, names[i]), factList(i, [...others, ...scores]))
  tip.style.left = `${Math.min(frame.left + event.sx + 16, innerWidth - tip.offsetWidth - 4)}px`
  tip.style.top = `${Math.min(frame.top + event.sy + 16, innerHeight - tip.offsetHeight - 4)}px`
}

$("color").append(...scene.colorings.map(({title}, i) => new Option(title, i)))
$("size").append(...scene.facts.filter(({kind, column}) => kind !== "partition" && typeof rows[column][0] === "number")
  .map(({title, column}) => new Option(title, column, false, ["degree", "strength"].includes(column))), new Option("Equal", ""))
$("color").onchange = recolor
$("size").onchange = () => { resize(); draw() }
$("close").onclick = () => choose(null)
$("map").onpointerleave = () => { $("tip").hidden = true }
$("search").oninput = () => {
  const found = matches()
  $("matches").replaceChildren(...found.slice(0, 12).map((i) => new Option("", names[i])))
  $("missing").textContent = found.length || !$("search").value ? "" : "No node has such a name."
}
$("search").onchange = () => choose(matches()[0] ?? null)
onkeydown = ({key, target}) => {
  if (key === "Escape") choose(null)
  if (key === "Enter" && target === $("search")) target.onchange()
}
if (self !== top) {  // within a longer page, the wheel alone still scrolls
  model("wheel").modifiers = {ctrl: true}
  $("hint").textContent = "Pinch or Ctrl-scroll"
}

let timer
plot.on_event("mousemove", {execute: hover})
for (const click of ["tap", "doubletap", "press"]) {  // Bokeh has other names for a hasty or a slow one
  plot.on_event(click, {execute: (event) => choose(rowAt(event))})
}
plot.on_event("reset", {execute: fit})
for (const size of [plot.properties.inner_width, plot.properties.inner_height]) size.change.connect(fit)
plot.x_range.change.connect(() => {
  scale = plot.inner_width / (plot.x_range.end - plot.x_range.start)
  clearTimeout(timer)
  timer = setTimeout(draw, 150)
})
table.source.selected.properties.indices.change.connect(() => {
  const row = table.source.selected.indices.at(-1) ?? null
  if (row !== chosen) choose(row)
})

resize()
fit()
recolor()
document.body.dataset.ready = ""
