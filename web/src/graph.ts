import { select } from "d3-selection";
import { zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import type { Layout } from "./api";
import { byId } from "./dom";
import { Remote } from "./remote";

const LAYOUT_SECONDS = 30;
const READABLE = 0.55;
const PAN: Record<string, [number, number]> = {
  ArrowLeft: [60, 0],
  ArrowRight: [-60, 0],
  ArrowUp: [0, 60],
  ArrowDown: [0, -60],
};

/** The picture, with pan, zoom and a selected state. */
export class GraphView {
  svg = "";

  private marked = 0;
  private unplaced = false;
  private frame = byId<SVGSVGElement>("graph");
  private layer = this.frame.querySelector("g")!;
  private selection = select(this.frame);
  private zoom = zoom<SVGSVGElement, unknown>().scaleExtent([0.005, 4]);
  private layout = new Remote<Layout>(
    () => new Worker(new URL("./layout.worker.ts", import.meta.url), { type: "module" }),
  );

  constructor(onSelect: (state: number) => void) {
    this.layout.start();
    // A picture that arrives behind the other tab cannot be measured until it is shown.
    new ResizeObserver(() => this.unplaced && this.place()).observe(this.frame);
    this.zoom
      .clickDistance(4)
      .on("zoom", (event) => this.layer.setAttribute("transform", event.transform));
    this.selection.call(this.zoom).on("dblclick.zoom", null);
    this.frame.onclick = ({ target }) => {
      const node = (target as Element).closest(".node");
      if (node) onSelect(stateOf(node));
    };
    this.frame.onkeydown = (event) => {
      const step = PAN[event.key];
      const { k } = zoomTransform(this.frame);
      if (step) this.zoom.translateBy(this.selection, step[0] / k, step[1] / k);
      else if ("+=-".includes(event.key) && !event.ctrlKey) this.scale(event.key === "-" ? -1 : 1);
      else return;
      event.preventDefault();
    };
    byId("zoom-in").onclick = () => this.scale(1);
    byId("zoom-out").onclick = () => this.scale(-1);
    byId("fit").onclick = () => this.fit();
  }

  clear(): void {
    if (this.layout.busy) this.layout.stop();
    this.svg = "";
    this.layer.replaceChildren();
  }

  /** A newer picture cancels the layout of an older one. */
  async draw(dot: string): Promise<void> {
    if (this.layout.busy) this.layout.stop();
    const late = new Error(
      `Graphviz found no layout in ${LAYOUT_SECONDS} s. The lists still work.`,
    );
    const timer = setTimeout(() => this.layout.stop(late), LAYOUT_SECONDS * 1000);
    this.svg = await this.layout.call("svg", dot).finally(() => clearTimeout(timer));
    const drawn = new DOMParser().parseFromString(this.svg, "image/svg+xml").querySelector("g")!;
    drawn.querySelector(":scope > polygon")?.remove(); // the white background
    this.layer.replaceChildren(drawn);
    this.place();
  }

  private place(): void {
    this.unplaced = !this.frame.clientWidth;
    this.fit();
    this.mark(this.marked);
  }

  /** Marks the state, and moves to it if it is out of sight or too small to read. */
  mark(state: number): void {
    this.marked = state;
    for (const node of this.layer.querySelectorAll(".node"))
      node.classList.toggle("selected", stateOf(node) === state);
    const box = this.layer.querySelector(".selected")?.getBoundingClientRect();
    const frame = this.frame.getBoundingClientRect();
    if (!box || !frame.width) return;
    const now = zoomTransform(this.frame);
    const inside =
      box.left >= frame.left &&
      box.right <= frame.right &&
      box.top >= frame.top &&
      box.bottom <= frame.bottom;
    if (inside && now.k >= READABLE) return;
    const [x, y] = now.invert([box.x + box.width / 2 - frame.x, box.y + box.height / 2 - frame.y]);
    const k = Math.max(now.k, 1);
    const level = Math.min(frame.height / 2, (y - this.layer.getBBox().y) * k + 12);
    this.zoom.transform(
      this.selection,
      zoomIdentity.translate(frame.width / 2 - x * k, level - y * k).scale(k),
    );
  }

  private scale(steps: number): void {
    this.zoom.scaleBy(this.selection, 1.3 ** steps);
  }

  private fit(): void {
    const { x, y, width, height } = this.layer.getBBox();
    const frame = this.frame.getBoundingClientRect();
    if (!width || !frame.width) return;
    const k = Math.min(1.4, 0.96 * Math.min(frame.width / width, frame.height / height));
    const centred = zoomIdentity.translate(frame.width / 2, frame.height / 2).scale(k);
    this.zoom.transform(this.selection, centred.translate(-x - width / 2, -y - height / 2));
  }
}

function stateOf(node: Element): number {
  return Number(node.querySelector("title")?.textContent);
}
