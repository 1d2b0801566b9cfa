// Orders names by how well they match what was typed.

/** Without letter case or accents, as the service searches. @param {string} text */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/**
 * The very name first, then the value of a `column=value`, then names with a word that starts with `text`.
 * Equal matches keep their order.
 * @template {{ value: string }} Option
 * @param {Option[]} options
 * @param {string} text
 */
export function bestFirst(options, text) {
  const wanted = folded(text);
  /** @param {string} value */
  function rank(value) {
    const name = folded(value);
    const tests = [
      value === text,
      name === wanted,
      value.endsWith(`=${text}`),
      name.endsWith(`=${wanted}`),
      ` ${name.replaceAll("=", " ")}`.includes(` ${wanted}`),
      true,
    ];
    return tests.indexOf(true);
  }
  const ranked = options.map((option) => ({ option, rank: rank(option.value) }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ option }) => option);
}

/**
 * @param {string} name
 * @param {string} text
 */
export const holds = (name, text) => folded(name).includes(folded(text));
