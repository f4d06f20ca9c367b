// Pictures of what V1, V2, V4 and IT make of the current frame.

import { bytesOf } from "./api.js";
import { byId, contextOf, make } from "./dom.js";
import { shown } from "./stage.js";

const ORIENTATIONS = 6; // V1's first neurons. The rest answer to spots, grain and color.
const TILES = { across: 2, down: 4 };

/** @type {Map<string, {map: HTMLCanvasElement, tiles: HTMLCanvasElement, wins: number[]}>} */
const panels = new Map();

/** @param {number} turn */
const cssColor = (turn) =>
  `rgb(${hue(turn)
    .map((share) => 255 * share)
    .join(" ")})`;

/**
 * @param {string} area
 * @param {number} neurons
 */
function makeKey(area, neurons) {
  const key = make("figcaption", { className: "key" });
  if (area === "V1") {
    for (let neuron = 0; neuron < ORIENTATIONS; neuron++) {
      const edge = make("i");
      edge.style.background = cssColor(neuron / ORIENTATIONS);
      edge.style.rotate = `${(180 * neuron) / ORIENTATIONS}deg`;
      key.append(edge);
    }
  } else {
    const wheel = make("span", { className: "wheel" });
    const stops = Array.from({ length: 13 }, (_, i) => cssColor(i / 12));
    wheel.style.background = `linear-gradient(to right, ${stops.join()})`;
    key.append("neuron 1", wheel, `${neurons}`);
  }
  key.append(make("span", {}, "· brighter is stronger"));
  return key;
}

/** @param {AreaActivity} activity */
function panelOf({ area, neurons }) {
  let panel = panels.get(area);
  if (!panel) {
    panel = {
      map: make("canvas", { role: "img", ariaLabel: `${area} activity` }),
      tiles: make("canvas"),
      wins: Array(neurons).fill(0),
    };
    const caption = make("figcaption", {}, `${TILES.across * TILES.down} neurons`);
    const map = make("figure", {}, panel.map, makeKey(area, neurons));
    byId(`area-${area}`).append(map, make("figure", {}, panel.tiles, caption));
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
  const active = strengths.filter(Boolean).sort();
  const strong = active[Math.floor(0.97 * active.length)] ?? 1;

  // The tiles show the neurons that have won most often, a choice that soon settles.
  const { map, tiles, wins } = panelOf(activity);
  for (const [place, winner] of winners.entries()) wins[winner] += Math.sign(strengths[place]);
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

document.addEventListener("stagechange", () => {
  const areas = shown?.result?.activity ?? [];
  areas.forEach(showArea);
  for (const name of ["V1", "V2", "V4", "IT"]) {
    byId(`area-${name}`).classList.toggle("idle", !areas.some(({ area }) => area === name));
  }
});
