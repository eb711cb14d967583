/** The groups, pairs and filters of a report. */

import { button, field, input, select, tick } from "../controls.js";
import { fill, h, shortened } from "../dom.js";
import { fieldName, t } from "../language.js";
import { outcome } from "../messages.js";
import { session } from "../session.js";
import { editWeights } from "./weights.js";

/** @typedef {{first: string, second: string, third?: string, crossed: boolean, options: ReportOptions}} Chosen */

/** @returns {Chosen} */
export function noChoices() {
  const options = structuredClone(session.start.report_options);
  return { first: "", second: "", crossed: false, options };
}

/** @param {Column[]} columns @param {Chosen} chosen @param {() => unknown} changed */
export function reportOptions(columns, chosen, changed) {
  const { options } = chosen;
  const [element, weighing] = [h("div", "stack"), outcome()];
  /** @type {[string, string][]} */
  const names = [
    ["", "—"],
    ...columns.map(
      ({ name }) => /** @type {[string, string]} */ ([name, shortened(fieldName(name), 50)]),
    ),
  ];
  const used = () =>
    columns.filter(({ name }) =>
      [chosen.first, chosen.second, chosen.third, options.paired].includes(name),
    );

  /** @param {Partial<Chosen>} groups @param {Partial<ReportOptions>} others */
  function set(groups, others = {}) {
    Object.assign(chosen, groups);
    Object.assign(options, others);
    const both = [...new Set([chosen.first, chosen.second])].filter(Boolean);
    const by = chosen.crossed && both.length > 1 ? [both.join("+")] : both;
    options.by = chosen.third && !by.includes(chosen.third) ? [...by, chosen.third] : by;
    options.bands = Object.fromEntries(
      Object.entries(options.bands).filter(
        ([name, edges]) => edges.length && used().some((each) => each.name === name),
      ),
    );
    const controls = () => [...element.querySelectorAll("select, input")];
    const focused = controls().indexOf(/** @type {Element} */ (document.activeElement));
    draw();
    /** @type {HTMLElement | undefined} */ (controls()[focused])?.focus();
    changed();
  }

  /** @param {Column} column */
  function bands({ name }) {
    const typed = input({
      value: options.bands[name]?.map((edge) => `${edge}`).join("; "),
      placeholder: "30; 50",
    });
    // "30, 50" is two numbers, and "2,5" is one.
    const edges = () =>
      typed.value
        .split(/[;\s]+|,\s+/)
        .filter(Boolean)
        .map((each) => Number(each.replace(",", ".")));
    typed.onchange = () => {
      typed.setCustomValidity(
        edges().every(Number.isFinite) ? "" : t("Type numbers, such as 30; 50"),
      );
      if (typed.reportValidity()) set({}, { bands: { ...options.bands, [name]: edges() } });
    };
    return field(t("Bands of {column}: where they start", { column: name }), typed);
  }

  function conditions() {
    const detail = h("div", "stack");
    /** @param {string} name */
    function offer(name) {
      const column = columns.find((each) => each.name === name);
      if (!column) return fill(detail);
      const signs = column.kind === "category" ? ["=", "!="] : ["=", "!=", "<", "<=", ">", ">="];
      const sign = select(
        signs.map((each) => [each, each.replace("!=", "≠")]),
        "=",
      );
      const values = h(
        "datalist",
        { id: "condition-values" },
        column.values.map((value) => new Option(value)),
      );
      const few = column.kind === "category" && column.count <= column.values.length;
      const value = few
        ? select(
            column.values.map((each) => [each, shortened(each, 60)]),
            null,
          )
        : input({ list: values.id });
      const add = () =>
        value.value && set({}, { where: [...options.where, `${name}${sign.value}${value.value}`] });
      fill(
        detail,
        h("div", "row fields", field(t("Sign"), sign), field(t("Value"), value, values)),
        button(t("Add the filter"), add),
      );
    }
    const applied = options.where.map((condition) =>
      button(
        `${shortened(condition, 40)} ×`,
        () => set({}, { where: options.where.filter((each) => each !== condition) }),
        { class: "theme" },
      ),
    );
    return [
      field(t("Filter by"), select(names, "", offer)),
      detail,
      applied.length > 0 && h("div", "row", applied),
    ];
  }

  function draw() {
    fill(
      element,
      field(
        t("Compare by"),
        select(names, chosen.first, (first) => set({ first })),
      ),
      (chosen.first || chosen.second) &&
        field(
          t("And by"),
          select(names, chosen.second, (second) => set({ second })),
        ),
      chosen.first &&
        chosen.second &&
        tick(t("Cross the two columns"), chosen.crossed, (crossed) => set({ crossed })),
      (chosen.second || chosen.third) &&
        field(
          t("Also by"),
          select(names, chosen.third ?? "", (third) => set({ third })),
        ),
      field(
        t("Before and after"),
        select(names, options.paired, (name) => set({}, { paired: name || null })),
      ),
      used()
        .filter(({ kind }) => kind === "number")
        .map(bands),
      used().some(({ kind }) => kind === "date") &&
        field(
          t("Dates by"),
          select(
            [
              ["day", t("day")],
              ["week", t("week")],
              ["month", t("month")],
              ["year", t("year")],
            ],
            options.dates,
            (dates) => set({}, { dates }),
          ),
        ),
      conditions(),
      field(
        t("Shares of"),
        select(
          [
            ["spans", t("spans")],
            ["words", t("words")],
          ],
          options.unit,
          (unit) => set({}, { unit }),
        ),
      ),
      button(`${t("Dialogical weights")}…`, () =>
        weighing.of(async () => {
          if (await editWeights()) changed();
        }),
      ),
      weighing.element,
      tick(t("Study the model's own labels"), options.of_model, (ticked) =>
        set({}, { of_model: ticked }),
      ),
    );
  }

  draw();
  return element;
}
