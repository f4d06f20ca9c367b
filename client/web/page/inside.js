// Pictures of what V1, V2 and V4 make of the current frame.

import { bytesOf } from "./api.js";
import { byId, contextOf, make } from "./dom.js";

const ORIENTATIONS = 6; // V1's first neurons. The rest answer to spots, grain and color.
const TILES = { across: 2, down: 4 };

/** @type {Map<string, {map: HTMLCanvasElement, tiles: HTMLCanvasElement, wins: number[]}>} */
const panels = new Map();

/** @param {AreaActivity} activity */
function panelOf({ area, neurons }) {
  let panel = panels.get(area);
  if (!panel) {
    panel = {
      map: make("canvas", { role: "img", ariaLabel: `${area} activity` }),
      tiles: make("canvas"),
      wins: Array(neurons).fill(0),
    };
    const caption = make(
      "figcaption",
      {},
      `${TILES.across * TILES.down} of its ${neurons} neurons`,
    );
    byId(`area-${area}`).append(panel.map, make("figure", {}, panel.tiles, caption));
    panels.set(area, panel);
  }
  return panel;
}

/**
 * A light color on the color wheel, in shares of full red, green and blue.
 * @param {number} turn From 0 to 1.
 */
const hue = (turn) =>
  [0, 1, 2].map((channel) => 0.58 + 0.42 * Math.cos(2 * Math.PI * (turn - channel / 3)));

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 * @param {(x: number, y: number) => [number[], number] | undefined} shade A color and its strength.
 */
function paint(canvas, width, height, shade) {
  const image = new ImageData(width, height);
  for (let i = 0; i < width * height; i++) {
    const [color, strength] = shade(i % width, Math.floor(i / width)) ?? [];
    if (!color || strength === undefined) continue;
    for (let channel = 0; channel < 3; channel++)
      image.data[4 * i + channel] = 10 + 255 * color[channel] * strength;
    image.data[4 * i + 3] = 255;
  }
  contextOf(Object.assign(canvas, { width, height })).putImageData(image, 0, 0);
}

/** @param {AreaActivity} activity */
function showArea(activity) {
  const { columns, rows, neurons } = activity;
  const responses = bytesOf(activity.responses);
  const mapped = activity.area === "V1" ? ORIENTATIONS : neurons;
  const hues = Array.from({ length: mapped }, (_, neuron) => hue(neuron / mapped));
  const winners = Array.from({ length: columns * rows }, (_, place) => {
    let best = 0;
    for (let neuron = 1; neuron < mapped; neuron++) {
      if (responses[place * neurons + neuron] > responses[place * neurons + best]) best = neuron;
    }
    return best;
  });
  const strengths = Uint8Array.from(winners, (best, place) => responses[place * neurons + best]);
  const strong = Math.max(1, strengths.toSorted()[Math.floor(0.97 * strengths.length)]);

  // The tiles show the neurons that have won most often, a choice that soon settles.
  const { map, tiles, wins } = panelOf(activity);
  for (const winner of winners) wins[winner]++;
  const tiled = [...wins.keys()]
    .sort((a, b) => wins[b] - wins[a])
    .slice(0, TILES.across * TILES.down)
    .sort((a, b) => a - b);
  paint(map, columns, rows, (x, y) => {
    const place = y * columns + x;
    return [hues[winners[place]], Math.min(1, strengths[place] / strong) ** 2];
  });
  const gap = Math.ceil(columns / 24);
  const [width, height] = [columns + gap, rows + gap];
  paint(tiles, TILES.across * width - gap, TILES.down * height - gap, (x, y) => {
    if (x % width >= columns || y % height >= rows) return undefined;
    const neuron = tiled[Math.floor(y / height) * TILES.across + Math.floor(x / width)];
    const response = responses[((y % height) * columns + (x % width)) * neurons + neuron];
    return [hues[neuron] ?? [1, 1, 1], Math.min(1, response / strong)];
  });
}

/** @param {AreaActivity[]} areas */
export function showActivity(areas) {
  areas.forEach(showArea);
}
