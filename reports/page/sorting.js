// A click on a column's title sorts by it, and a second click reverses the order.
function compareCells(a, b, direction) {
  if (!("value" in a.dataset)) {
    return direction * a.textContent.localeCompare(b.textContent, "en", { numeric: true });
  }
  const [x, y] = [a, b].map((cell) => Number(cell.dataset.value.replace("inf", "Infinity")));
  // Cells without a number stay last either way.
  return Number.isNaN(x) - Number.isNaN(y) || direction * (x - y) || 0;
}

for (const title of document.querySelectorAll("th")) {
  title.addEventListener("click", () => {
    const direction = title.ariaSort === "ascending" ? -1 : 1;
    for (const other of title.parentElement.cells) other.ariaSort = null;
    title.ariaSort = direction > 0 ? "ascending" : "descending";

    const body = title.closest("table").tBodies[0];
    const cell = (row) => row.cells[title.cellIndex];
    const rows = [...body.rows].sort((a, b) => compareCells(cell(a), cell(b), direction));
    for (const row of rows) body.append(row);
  });
}
