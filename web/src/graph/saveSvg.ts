import type { Layout } from "./geometry";

/** What the style sheet gives the shapes, and a file must carry by itself. */
const STYLES = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-width",
  "stroke-opacity",
  "stroke-dasharray",
  "stroke-linejoin",
  "color",
  "opacity",
  "font-family",
  "font-size",
  "font-weight",
  "text-anchor",
  "dominant-baseline",
];
const MARGIN = 24;

/** Downloads the whole graph as it looks now, whatever part of it is in sight. */
export function saveSvg(world: SVGGElement, layout: Layout, name: string) {
  const copy = world.cloneNode(true) as SVGGElement;
  const originals = world.querySelectorAll("*");
  copy.querySelectorAll("*").forEach((shape, index) => {
    if (shape.matches(".pulse, .reach, .landmark")) shape.remove();
    const style = getComputedStyle(originals[index] as Element);
    for (const property of STYLES) shape.setAttribute(property, style.getPropertyValue(property));
    for (const attribute of ["class", "role", "tabindex"]) shape.removeAttribute(attribute);
  });
  copy.setAttribute("transform", `translate(${MARGIN} ${MARGIN})`);

  const element = (tag: string, attributes: Record<string, string | number>) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [attribute, value] of Object.entries(attributes)) made.setAttribute(attribute, `${value}`);
    return made;
  };
  const size = { width: Math.ceil(layout.width + 2 * MARGIN), height: Math.ceil(layout.height + 2 * MARGIN) };
  const svg = element("svg", { ...size, viewBox: `0 0 ${size.width} ${size.height}` });
  svg.append(element("rect", { ...size, fill: getComputedStyle(document.body).backgroundColor }), copy);

  // XML has no way to write most control characters, which a name may hold.
  const text = new XMLSerializer().serializeToString(svg).replace(/[\p{Cc}\ufffe\uffff]/gu, " ");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  link.download = `${name}.svg`;
  link.click();
  URL.revokeObjectURL(link.href);
}
