// Which rows typed text names. It follows `Question::read` step by step, with the server's keys.

/** @typedef {HTMLInputElement} RowInput */

/**
 * The rows that the whole of `text` names, and a confirmation's word if that is part of it.
 * @param {string} text
 * @param {RowInput[]} rows
 * @param {string} separators What may stand between the items of a list, besides spaces.
 * @returns {{ rows: RowInput[], word?: string }}
 */
export function readTyped(text, rows, separators) {
  const gap = `[\\s${separators}]`;
  const only = rowNamed(rows, text);
  const yes = rows.find((row) => row.dataset.word);
  const wanted = yes?.dataset.word;
  const word = wanted && fold(text) === fold(wanted) ? text.trim() : wanted;
  if (yes && word && text.trim().endsWith(word) && (only?.dataset.says !== "no" || /\d/.test(fold(text)))) {
    const before = text.trim().slice(0, -word.length);
    if (!before || rowNamed(rows, before.replace(new RegExp(`${gap}+$`), "")) === yes) return { rows: [yes], word };
  }
  if (only || rows[0]?.type !== "checkbox") return { rows: only ? [only] : [] };
  return { rows: rowsListed(rows.filter((row) => row.dataset.label), text, gap) };
}

/** @param {RowInput[]} options @param {string} list @param {string} gap */
function rowsListed(options, list, gap) {
  const gaps = (/** @type {string} */ text) => [...text.matchAll(new RegExp(gap, "g"))].map(({ index }) => index);
  const mostGaps = Math.max(...options.map((row) => gaps(row.dataset.label ?? "").length));
  const found = [];
  let rest = list;
  while ((rest = rest.replace(new RegExp(`^${gap}+`), ""))) {
    const ends = [...gaps(rest), rest.length].slice(0, mostGaps + 1);
    const end = [...ends].reverse().find((at) => rowNamed(options, rest.slice(0, at)));
    const names = end ? [rest.slice(0, end)] : [...rest.slice(0, ends[0])];
    const named = new Set(names.flatMap((name) => (end ? rowNamed(options, name) : rowKeyed(options, name)) ?? []));
    if (named.size < names.length || !(end || options[0].closest("[data-joins-digits]"))) return [];
    found.push(...named);
    rest = rest.slice(end ?? ends[0]);
  }
  return found;
}

/** An exact label, else a key, else the only label that differs just in letter case. @param {RowInput[]} rows @param {string} name */
function rowNamed(rows, name) {
  const exact = rows.find((row) => row.dataset.label === name.trim());
  const folded = fold(name);
  const alike = rows.filter(({ dataset }) => [dataset.label, dataset.name].some((own) => own && fold(own) === folded));
  return exact ?? rowKeyed(rows, name) ?? (alike.length === 1 ? alike[0] : undefined);
}

/** @param {RowInput[]} rows @param {string} name */
function rowKeyed(rows, name) {
  const key = fold(name);
  return rows.find((row) => key && row.dataset.shortcuts?.split(" ").includes(key));
}

/** @param {string} text */
function fold(text) {
  return text.trim().replace(/[！-～]/g, (wide) => wide.normalize("NFKC")).toLowerCase();
}
