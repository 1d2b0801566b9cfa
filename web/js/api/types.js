// The API's documents, as far as the dashboard reads them. openapi.yaml has them in full.

/**
 * @template Row
 * @typedef {{ data: Row[], total: number, offset: number, limit: number, next: string | null }} Page
 */

/** @typedef {{ code: string, message: string }} Note */

/**
 * @typedef {object} Problem
 * @property {string} code
 * @property {string} title
 * @property {string} detail
 * @property {string | null} [hint]
 * @property {string[]} [readings] Query strings.
 */

/** @typedef {Record<string, string | number | boolean | string[] | null>} ReadAs Reading parameters. */
/** @typedef {{ name: string, role: string, values: string[], distinct: number | null }} DataColumn */
/** @typedef {{ id: string, items: string[] }} Transaction */
/** @typedef {{ item: string, count: number, support: number }} ItemCount */
/** @typedef {{ length: number, count: number }} LengthCount */

/**
 * @typedef {object} Dataset
 * @property {string} id
 * @property {number} version
 * @property {number} transactions
 * @property {number} items
 * @property {number} occurrences
 * @property {string} created_at
 * @property {ReadAs} read_as
 * @property {DataColumn[]} columns
 * @property {Note[]} notes
 * @property {Transaction[]} preview
 */

/** @typedef {{ antecedent: string[], consequent: string[] }} Sides */

/**
 * @typedef {object} Measures
 * @property {number} count
 * @property {number} antecedent_count
 * @property {number} consequent_count
 * @property {number} support
 * @property {number} confidence
 * @property {number} lift
 * @property {number} leverage
 */

/** @typedef {Sides & Measures} Rule */
/** @typedef {{ items: string[], count: number, support: number }} Itemset */
/** @typedef {Rule | Itemset} Result */

/**
 * @typedef {object} Findings
 * @property {number} transactions
 * @property {number} min_count
 * @property {number | null} most_frequent
 * @property {import("../lib/query.js").Changes} [defaults] The parameters that the service chose.
 * @property {Note[]} notes
 */

/** @typedef {Page<Result> & Findings} ResultPage */
/** @typedef {Measures & { segment: string, transactions: number }} Segment */
/** @typedef {Rule & Record<string, number | null> & { transactions: number, segments?: Segment[], notes?: Note[] }} Evaluation */
/** @typedef {Rule & { expected_count: number }} Insight */
/** @typedef {Page<Insight> & { notes: Note[] }} InsightPage */
/** @typedef {{ item: string, score: number, because: Rule | null }} Recommendation */
/** @typedef {{ id: string, status: string, progress: number, error: Problem | null }} Job */

export {};
