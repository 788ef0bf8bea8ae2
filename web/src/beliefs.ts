/** The answer to a question about a story, above the timeline that it rests on. */

import type { Belief, Python, StoryEvent } from "./api";
import { byId, make, messageOf } from "./dom";
import type { Remote } from "./remote";

export async function ask(python: Remote<Python>, story: string, question: string): Promise<void> {
  byId("answer").replaceChildren(make("p", "quiet", "Reading…"));
  byId("timeline").replaceChildren();
  byId("old-answer").hidden = true;
  try {
    show(await python.call("ask", story, question));
  } catch (error) {
    byId("answer").replaceChildren(make("p", "note", messageOf(error)));
  }
}

function show({ answer, people, events, unread }: ReturnType<Python["ask"]>): void {
  const reasons = answer
    ? [answer.remark, ...answer.evidence.map((event) => `Because of event ${event}`)]
    : [];
  byId("answer").replaceChildren(
    ...(answer ? [make("strong", "", answer.answer ?? "Cannot tell")] : []),
    ...reasons.filter(Boolean).map((text) => make("p", "quiet", text)),
    ...unread.map((sentence) => make("p", "note", `Not understood: ${sentence}`)),
  );
  const heads = ["#", "Event", "Seen by", ...people.map((person) => `${person} believes`)];
  byId("timeline").replaceChildren(
    make("caption", "quiet", "A belief is bold where it is new."),
    make("tr", "", ...heads.map((text) => make("th", "", text))),
    ...events.map((event) => row(event, people)),
  );
}

function row({ number, event, status, reason, witnesses, beliefs }: StoryEvent, people: string[]) {
  const note = status === "kept" ? "" : [status, reason].filter(Boolean).join(": ");
  const cells = [
    [String(number)],
    [event, make("div", "quiet", note)],
    [witnesses.join(", ")],
    ...people.map((person) => beliefs.filter((each) => each.person === person).map(held)),
  ];
  return make("tr", "", ...cells.map((content) => make("td", "", ...content)));
}

function held(belief: Belief): HTMLElement {
  const text = `${belief.thing}: ${belief.location}${belief.false ? " (false)" : ""}`;
  return make("div", `${belief.false ? "bad" : ""} ${belief.new ? "new" : ""}`, text);
}
