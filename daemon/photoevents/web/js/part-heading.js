// The heading of one part of a long event: its day and place, why it starts there, and a button to split there.

import { splitAtPart } from "./corrections.js";
import { element, setPixels, setText } from "./dom.js";
import { counted, joined, whenOf } from "./format.js";
import { icon } from "./icons.js";

export class PartHeading {
  #event = null;
  #part = null;
  #title = element("h3");
  #details = element("span", { class: "details" });
  #split = element(
    "button",
    { tabindex: -1, title: "Start a new event with this part", onclick: () => splitAtPart(this.#event, this.#part) },
    icon("split"),
    element("span", {}, "Split here"),
  );
  node = element("div", { class: "part", role: "columnheader" }, this.#title, this.#details, this.#split);

  /** `run` is the part's place in the layout. */
  paint(event, run) {
    const { part } = run;
    setPixels(this.node, { top: run.top - run.heading, height: run.heading });
    if (part === this.#part) return;
    [this.#event, this.#part] = [event, part];
    const isFirst = run.first === 0;
    setText(this.#title, joined(whenOf(part, event), part.place !== event.place && part.place));
    setText(this.#details, joined(counted(run.stop - run.first, "photo"), !isFirst && part.reason));
    this.node.title = joined(this.#title.textContent, this.#details.textContent);
    this.#split.hidden = isFirst;
    this.#split.ariaLabel = `Split at ${whenOf(part, event)}`;
  }
}
