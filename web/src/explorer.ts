/** Building a space, and walking through it. */

import type { FileName, Python, Space } from "./api";
import { byId, download, fillList, link, make, messageOf, showText } from "./dom";
import { GraphView } from "./graph";
import { Cancelled, type Remote } from "./remote";

export type Files = Record<FileName, string>;

export class Explorer {
  private built?: { files: Files; space: Space };
  private trail: number[] = [];
  private step = 0;
  private isDrawn = false;
  private graph = new GraphView((state) => this.visit(state));

  constructor(private python: Remote<Python>) {
    python.onProgress = (text) => showText("progress", text);
    byId("cancel").onclick = () => {
      python.stop();
      python.start();
      showText("message", "Cancelled.");
      byId("build").focus();
    };
    byId("next").onclick = () => this.stepTo(this.step + 1);
    byId("previous").onclick = () => this.stepTo(this.step - 1);
    byId("back").onclick = () => this.trail.length > 1 && this.visit(this.trail.splice(-2)[0]!);
    const number = byId<HTMLInputElement>("state");
    number.onchange = () =>
      number.value && number.reportValidity() && this.visit(number.valueAsNumber);
    for (const button of document.querySelectorAll<HTMLElement>("[data-export]"))
      button.onclick = () => this.reporting(this.export(button.dataset.export!));
    for (const button of document.querySelectorAll<HTMLElement>("[data-save]")) {
      const name = button.dataset.save as FileName;
      button.onclick = () => download(`${name}.pddl`, this.built!.files[name]);
    }
  }

  async build(files: Files, cap: number): Promise<void> {
    if (!byId("busy").hidden) return;
    this.built = undefined;
    this.graph.clear();
    this.isDrawn = false;
    if (byId("result").contains(document.activeElement)) byId("build").focus();
    showText("message", null);
    showText("progress", "Waiting for Python");
    byId("result").hidden = byId("empty").hidden = byId("stale").hidden = true;
    byId("busy").hidden = false;
    const building = this.python.call("build", files.domain, files.problem, cap);
    await this.reporting(building.then((space) => this.show(files, space)));
    byId("busy").hidden = true;
    byId("empty").hidden = !!this.built;
  }

  compareWith({ domain, problem }: Files): void {
    byId("stale").hidden =
      domain === this.built?.files.domain && problem === this.built.files.problem;
  }

  private show(files: Files, space: Space): void {
    this.built = { files, space };
    this.trail = [];
    const figures = Object.entries(space.figures);
    byId("figures").replaceChildren(
      ...figures.map(([name, value]) =>
        make("div", "", make("dt", "", name), make("dd", "", value)),
      ),
    );
    showText("message", space.warnings.join(" "));
    showText("limit-text", space.limit);
    showText("command", space.command);
    showText(
      "explanation",
      space.plan?.length === 0 ? "The goal holds from the start." : space.explanation,
    );
    fillList(
      "plan",
      (space.plan ?? []).map((label, index) =>
        link(`${index + 1}. ${label}`, () => this.stepTo(index + 1)),
      ),
    );
    fillList("static", space.static_facts);
    byId("limit").hidden = !space.limit;
    byId("next").hidden = byId("previous").hidden = !space.plan?.length;
    byId<HTMLInputElement>("state").max = String(space.states - 1);
    byId("result").hidden = false;
    this.visit(0);
  }

  private stepTo(step: number): void {
    const state = this.built?.space.route[step];
    if (state !== undefined) this.visit(state);
  }

  private visit(state: number): void {
    const { route, whole } = this.built!.space;
    if (this.trail.at(-1) !== state) this.trail.push(state);
    const onPlan = route.indexOf(state);
    if (onPlan >= 0) this.step = onPlan;
    byId("plan")
      .querySelectorAll("button")
      .forEach((button, index) => (button.ariaCurrent = String(index + 1 === onPlan)));
    const current = byId("plan").children[onPlan - 1] as HTMLElement | undefined;
    if (current) byId("plan").scrollTop = current.offsetTop - byId("plan").clientHeight / 2;
    byId("previous").ariaDisabled = String(this.step === 0);
    byId("next").ariaDisabled = String(this.step === route.length - 1);
    byId("back").ariaDisabled = String(this.trail.length < 2);
    byId<HTMLInputElement>("state").value = String(state);
    this.reporting(this.describe(state));
    this.graph.mark(state);
    if (!whole || !this.isDrawn) this.reporting(this.draw(state));
  }

  private async describe(state: number): Promise<void> {
    const { notes, facts, successors } = await this.python.call("state", state);
    const hadFocus = byId("actions").contains(document.activeElement);
    showText("notes", notes.join(" · "));
    fillList("facts", facts);
    fillList(
      "actions",
      successors.map(([label, target]) => link(`${label} → ${target}`, () => this.visit(target))),
    );
    if (hadFocus) (byId("actions").querySelector("button") ?? byId("actions")).focus();
  }

  private async draw(state: number): Promise<void> {
    showText("drawing", "Drawing…");
    this.isDrawn = true;
    try {
      await this.graph.draw(await this.python.call("picture", state));
    } catch (error) {
      if (error instanceof Cancelled) return;
      showText("drawing", null);
      this.isDrawn = false;
      throw new Error(`No picture: ${messageOf(error)}`);
    }
    showText("drawing", this.built?.space.whole ? null : `Around state ${state}`);
  }

  private async export(suffix: string): Promise<void> {
    if (suffix === "svg" && !this.graph.svg) throw new Error("There is no picture yet.");
    if (!byId("preparing").hidden) return;
    byId("preparing").hidden = false;
    try {
      download(
        `space.${suffix}`,
        suffix === "svg" ? this.graph.svg : await this.python.call("export", suffix),
      );
    } finally {
      byId("preparing").hidden = true;
    }
  }

  private async reporting(work: Promise<void>): Promise<void> {
    await work.catch(
      (error) => error instanceof Cancelled || showText("message", messageOf(error)),
    );
  }
}
