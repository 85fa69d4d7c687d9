// The rules, numbers and titles of a chart's axes.

function ticks(low, high, most, log, whole) {
  const rough = (high - low) / most;
  const power = 10 ** Math.floor(Math.log10(rough));
  let step = [1, 2, 5, 10].map((times) => times * power).find((size) => size >= rough);
  if (log && high - low < 1.5) {
    return ticks(10 ** low, 10 ** high, most - 1, false, whole).filter((n) => n > 0).map(Math.log10);
  }
  if (log || whole) step = Math.max(step, 1);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

export function drawAxes(pen, camera, scene) {
  const { left, width, height } = camera.frame;
  const [across, up] = scene.axes;
  const [[x0, y0], [x1, y1]] = [camera.at(left, height), camera.at(left + width, 0)];
  const shown = (value, axis) =>
    ((axis.log ? 10 ** value : value) + 0).toLocaleString("en", { maximumSignificantDigits: 6 });
  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  pen.textAlign = "right";
  for (const y of ticks(y0, y1, height / 40, up.log, scene.y.every(Number.isInteger))) {
    pen.fillStyle = "#e3e6eb";
    pen.fillRect(left, Math.round(camera.top(y)), width, 1);
    pen.fillStyle = "#5d6675";
    pen.fillText(shown(y, up), left - 6, Math.max(camera.top(y), 6));
  }
  pen.textAlign = "center";
  pen.fillStyle = "#5d6675";
  for (const x of ticks(x0, x1, width / 60, across.log, scene.x.every(Number.isInteger))) {
    const text = shown(x, across);
    pen.fillRect(Math.round(camera.left(x)), height, 1, 4);
    pen.fillText(text, Math.min(camera.left(x), left + width - 3.6 * text.length), height + 14);
  }
  pen.fillRect(left, height, width, 1);
  pen.fillText(across.label, left + width / 2, height + 33);
  pen.save();
  pen.rotate(-Math.PI / 2);
  pen.fillText(up.label, -height / 2, 7);
  pen.restore();
}
