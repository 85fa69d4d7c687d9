// Dots, links, lines and bars.

const MOST_ROUND_DOTS = 2500;

export function colourOf(scene, group = 0) {
  return group < 0 ? scene.grey : scene.palette[group % scene.palette.length];
}

export function drawDot(pen, left, top, radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(left, top, radius, 0, 2 * Math.PI);
  pen.fill();
}

export function drawDots(pen, scene, view) {
  const { lefts, tops, visible } = view;
  if (visible.length > MOST_ROUND_DOTS) return stampDots(pen, scene, view);
  const radius = visible.length > 400 ? 2.4 : scene.labels.length || visible.length > 80 ? 3 : 4.5;
  pen.globalAlpha = scene.labels.length && visible.length > 400 ? 0.45 : 0.8;
  for (const i of visible) drawDot(pen, lefts[i], tops[i], radius, colourOf(scene, scene.groups[i]));
  pen.globalAlpha = 1;
}

// Tens of thousands of paths a frame would stutter, so a crowd is written straight to pixels.
function stampDots(pen, scene, { lefts, tops, visible }) {
  const { width, height } = pen.canvas;
  const image = pen.createImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const ratio = pen.getTransform().a;
  const size = Math.round((visible.length > 20000 ? 2 : 3) * ratio);
  const opacity = scene.labels.length ? 125 : 210;
  const [grey, ...palette] = [scene.grey, ...scene.palette].map((colour) => {
    const channels = colour.match(/\w\w/g).map((hex) => parseInt(hex, 16));
    return new Uint32Array(Uint8Array.of(...channels, opacity).buffer)[0];
  });
  for (const i of visible) {
    const group = scene.groups[i] ?? 0;
    const colour = group < 0 ? grey : palette[group % palette.length];
    const left = Math.min(Math.max(Math.round(lefts[i] * ratio - size / 2), 0), width - size);
    const top = Math.min(Math.max(Math.round(tops[i] * ratio - size / 2), 0), height - size);
    for (let row = top; row < top + size; row++) {
      for (let column = left; column < left + size; column++) pixels[row * width + column] = colour;
    }
  }
  pen.putImageData(image, 0, 0);
}

export function drawLinks(pen, scene, { lefts, tops }) {
  pen.globalAlpha = scene.mark === "arrows" ? 0.6 : 0.35;
  pen.lineWidth = 1.3;
  for (const [tail, head] of scene.links) {
    const angle = Math.atan2(tops[head] - tops[tail], lefts[head] - lefts[tail]);
    const back = (length, turn = 0) => [
      lefts[head] - length * Math.cos(angle + turn),
      tops[head] - length * Math.sin(angle + turn),
    ];
    pen.strokeStyle = colourOf(scene, scene.groups[head]);
    pen.beginPath();
    pen.moveTo(lefts[tail], tops[tail]);
    pen.lineTo(...back(4));
    if (scene.mark === "arrows") {
      pen.moveTo(...back(14, 0.3));
      pen.lineTo(...back(4));
      pen.lineTo(...back(14, -0.3));
    }
    pen.stroke();
  }
  pen.globalAlpha = 1;
}

export function drawLines(pen, scene, view) {
  pen.lineWidth = 2;
  for (let i = 1; i < scene.x.length; i++) {
    if (scene.groups[i] !== scene.groups[i - 1]) continue;
    pen.strokeStyle = colourOf(scene, scene.groups[i]);
    pen.beginPath();
    pen.moveTo(view.lefts[i - 1], view.tops[i - 1]);
    pen.lineTo(view.lefts[i], view.tops[i]);
    pen.stroke();
  }
  for (const i of view.visible.filter((i) => view.visible.length <= 50 || scene.labels[i])) {
    drawDot(pen, view.lefts[i], view.tops[i], 3, colourOf(scene, scene.groups[i]));
  }
}

export function drawBars(pen, scene, { lefts, tops }) {
  const ground = tops.at(-1);
  pen.fillStyle = colourOf(scene);
  for (let i = 0; i + 1 < lefts.length; i++) {
    pen.fillRect(lefts[i], tops[i], Math.max(lefts[i + 1] - lefts[i] - 1, 1), ground - tops[i]);
  }
}
