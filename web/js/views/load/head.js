// The start of a large text file, which is enough to preview how all of it is read.

import { readStart } from "../../api/client.js";

/** A file up to this size is previewed whole. */
export const HEAD_BYTES = 1_000_000;

const QUOTE = 0x22;
const LINE_ENDS = [0x0a, 0x0d];
const CELL_ENDS = [...new TextEncoder().encode("\n\r,;\t| ")];

/** Workbooks, Parquet, archives and UTF-16 all have control bytes from the start. @param {Uint8Array} bytes */
export const isBinary = (bytes) => bytes.subarray(0, 1024).some((byte) => byte < 0x09);

/** JSON that is one value, and not a value on each line. @param {Uint8Array} bytes */
function isOneDocument(bytes) {
  const [first] = new TextDecoder().decode(bytes).trimStart().split("\n", 1);
  if (!/^[[{]/.test(first)) return false;
  try {
    JSON.parse(first);
    return false;
  } catch {
    return true;
  }
}

/** How many bytes make whole rows. A quoted cell may hold line ends. @param {Uint8Array} bytes */
function wholeRows(bytes) {
  let [end, isQuoted] = [0, false];
  for (let at = 0; at < bytes.length; at++) {
    if (bytes[at] !== QUOTE) {
      if (!isQuoted && LINE_ENDS.includes(bytes[at])) end = at + 1;
    } else if (!isQuoted) isQuoted = at === 0 || CELL_ENDS.includes(bytes[at - 1]);
    else if (bytes[at + 1] === QUOTE) at++;
    else isQuoted = false;
  }
  return end;
}

/**
 * The file's first rows, or all of it if it is small or cannot be cut.
 * @param {Blob} file
 * @param {Uint8Array} start Its first {@link HEAD_BYTES}.
 */
export function headOf(file, start) {
  if (file.size <= HEAD_BYTES || isBinary(start) || isOneDocument(start)) return file;
  return file.slice(0, wholeRows(start) || file.size);
}

/** The rows in the first half of a head. @param {Blob} head */
export const halfOf = async (head) => head.slice(0, wholeRows(await readStart(head, head.size / 2)));
