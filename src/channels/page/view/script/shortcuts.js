// Whether typed text is a shortcut. The server says which words pick each row.

/**
 * The rows that the whole of `text` names; none if any part of it is something else.
 * @param {string} text
 * @param {HTMLInputElement[]} rows
 * @param {string} separators What may stand between the numbers of a multi-select, besides spaces.
 */
export function rowsNamed(text, rows, separators) {
  /** @param {string} word */
  const rowOf = (word) => rows.find((row) => word && row.dataset.shortcuts?.split(" ").includes(word));
  const plain = text.replace(/[！-～]/g, (wide) => wide.normalize("NFKC")).toLowerCase().trim();
  const only = rowOf(plain);
  if (only) return [only];
  if (rows[0]?.type !== "checkbox" || !/^\d/.test(plain)) return [];
  const spaced = [...separators].reduce((rest, sign) => rest.replaceAll(sign, " "), plain);
  // While no number has two digits, `13` can only be 1 and 3.
  const hasLongNumbers = rows.some((row) => /\d\d/.test(row.dataset.shortcuts ?? ""));
  const words = spaced.match(hasLongNumbers ? /\S+/g : /\S/g) ?? [];
  const named = words.flatMap((word) => rowOf(word) ?? []).filter((row) => row.value !== "custom");
  return new Set(named).size === words.length ? named : [];
}
