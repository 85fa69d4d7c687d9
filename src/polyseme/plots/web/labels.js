// Writes labels where they fit. Earlier ones win, so zooming in reveals the rarer words.

const CELL = 3;
const HEIGHT = 15;
const LONGEST = 40;
const HALO = "rgba(255, 255, 255, 0.88)";

export class Labeller {
  #widths = new Map();

  begin(pen, frame) {
    Object.assign(this, { pen, frame, boxes: [], font: null });
    this.columns = Math.ceil((frame.left + frame.width) / CELL) + 1;
    this.taken = new Uint8Array(this.columns * (Math.ceil(frame.height / CELL) + 1));
    Object.assign(pen, { textAlign: "left", textBaseline: "middle", lineJoin: "round" });
    Object.assign(pen, { strokeStyle: HALO, lineWidth: 3.5 });
    this.#claim(frame.left + frame.width - 40, 0, 38, 0, 100); // The zoom buttons.
  }

  // `gap` is the free space kept around the text; a caption sits on its spot, not beside it.
  write(label, x, y, { colour, bold = false, caption = false, gap = 0, before = false }) {
    const text = label.length > LONGEST ? `${label.slice(0, LONGEST - 1)}…` : label;
    const width = this.#width(text, bold);
    const [middle, level] = [x - width / 2, y - HEIGHT / 2];
    const beside = [[x + 6, level], [x - 6 - width, level]];
    if (before) beside.reverse();
    const stacked = [[middle, y - HEIGHT - 4], [middle, y + 4], [middle, y - 2 * HEIGHT], [middle, y + HEIGHT]].slice(0, bold ? 4 : 2);
    const places = caption ? [[middle, level], ...stacked, ...beside] : [...beside, ...stacked];
    const place = places.find(([left, top]) => this.#claim(left, top, width, gap));
    if (!place) return;
    const [left, top] = place;
    this.pen.fillStyle = HALO;
    if (caption) this.pen.fillRect(left - 3, top - 1, width + 6, HEIGHT + 2);
    this.pen.fillStyle = colour;
    this.pen.strokeText(text, left, top + HEIGHT / 2);
    this.pen.fillText(text, left, top + HEIGHT / 2);
    this.boxes.push({ label, left, top, width, height: HEIGHT });
  }

  #width(text, bold) {
    const font = `${bold ? "bold 14px" : "12.5px"} system-ui, sans-serif`;
    if (font !== this.font) this.pen.font = this.font = font;
    const key = `${bold} ${text}`;
    if (!this.#widths.has(key)) this.#widths.set(key, this.pen.measureText(text).width);
    return this.#widths.get(key);
  }

  #claim(left, top, width, gap, height = HEIGHT) {
    const { frame, columns, taken } = this;
    const [right, bottom] = [frame.left + frame.width, frame.height];
    if (left < frame.left || top < 0 || left + width > right || top + height > bottom) return false;
    const cell = (pixel, limit) => Math.floor(Math.min(Math.max(pixel, 0), limit) / CELL);
    const [first, last] = [cell(left - gap, right), cell(left + width + gap, right)];
    const [upper, lower] = [cell(top - gap / 2, bottom), cell(top + height - 1 + gap / 2, bottom)];
    for (let row = upper; row <= lower; row++) {
      for (let column = first; column <= last; column++) if (taken[row * columns + column]) return false;
    }
    for (let row = upper; row <= lower; row++) {
      taken.fill(1, row * columns + first, row * columns + last + 1);
    }
    return true;
  }
}
