const TERM = /(?<=^|\s)(\w+):\s*(?:["“”]([^"“”]*)["“”]?|(\S*))/g;

/**
 * Splits a search such as `guard state:Chase` into the terms that `keys` names, and a glob for the
 * machine's name. A name with no wildcard matches anywhere.
 */
export function parseSearch<K extends string>(text: string, keys: readonly K[]) {
  const terms: Partial<Record<K, string>> = {};
  const name = text
    .replace(TERM, (whole, key: string, quoted?: string, bare?: string) => {
      const known = keys.find((candidate) => candidate === key.toLowerCase());
      if (!known) return whole;
      terms[known] = quoted ?? bare;
      return "";
    })
    .trim();
  const exact = name === "" || /[*?]|^#\d+$/.test(name);
  return { terms, machine: exact ? name : `*${name}*` };
}
