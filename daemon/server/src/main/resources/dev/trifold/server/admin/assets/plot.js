// Draws ten minutes of lag.

import { duration } from "./format.js";

const SAMPLES = 60;
/** A lag of a second or two is normal, and should look it. */
const MIN_SCALE_SECONDS = 5;

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children);
  return node;
}

/** The values are seconds, oldest first. */
export function plot(values, tone) {
  const peak = Math.max(0, ...values);
  const top = Math.max(peak, MIN_SCALE_SECONDS);
  const first = SAMPLES + 1 - values.length;
  const points = values.map((value, i) => `${first + i},${(100 - (96 * value) / top).toFixed(1)}`).join(" ");
  return shape(
    "svg",
    { class: `plot ${tone}`, viewBox: `0 0 ${SAMPLES} 100`, preserveAspectRatio: "none", role: "img" },
    shape("title", {}, `Peak lag ${duration(peak)}`),
    shape("polygon", { points: `${first},100 ${points} ${SAMPLES},100` }),
    shape("polyline", { points }),
  );
}
