"use strict";
// The words and figures that explain a search (views/search/lesson.py): a lead above the panels, and the rest below them.

class SearchLesson {
  lead = element("p", { className: "lead" });
  root = element("div", { className: "lesson card" });

  show({ rule, verdict, why, stories, figures: [names, ...rows], terms }) {
    const section = (title, ...children) => element("section", {}, element("h2", {}, title), ...children);
    const withNames = (text) => text.split("\t").map((part, at) => (at % 2 ? element("code", {}, part) : part));
    const all = (tag, texts) => texts.map((text) => element(tag, {}, ...withNames(text)));
    const table = element("table", {},
      element("thead", {}, element("tr", {}, ...all("th", names))),
      element("tbody", {}, ...rows.map(([label, ...values]) => element("tr", {}, element("th", { scope: "row" }, label), ...all("td", values)))));
    const glossary = element("dl", { className: "facts" }, ...terms.flatMap(([term, meaning]) => [element("dt", {}, term), element("dd", {}, meaning)]));
    const more = element("button", { type: "button", onclick: () => this.root.scrollIntoView() }, "Why? ↓");
    this.lead.replaceChildren(`${rule} `, ...all("b", [verdict]), " ", more);
    this.root.replaceChildren(section("Why so many nodes, or so few", ...all("p", why)), section("The figures", table, ...all("p", stories)), section("The words", glossary));
  }
}
