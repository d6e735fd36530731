// Renders and parses pages, for the CPU seconds in its argument.
function render(rows) {
  return rows.map((row) => `<li id="${row.id}">${row.price.toFixed(2)}</li>`).join("\n");
}

function parse(page) {
  return [...page.matchAll(/id="(\d+)">([\d.]+)/g)].map((m) => ({ id: +m[1], price: +m[2] }));
}

let rows = Array.from({ length: 5000 }, (_, id) => ({ id, price: (id * id) % 991 }));
while (process.cpuUsage().user / 1e6 < Number(process.argv[2])) {
  rows = parse(render(JSON.parse(JSON.stringify(rows)))).sort((a, b) => a.price - b.price);
}
