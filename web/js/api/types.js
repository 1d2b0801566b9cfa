// The API's documents, as far as the dashboard reads them. openapi.yaml has them in full.

/**
 * @template Row
 * @typedef {{ data: Row[], total: number, offset: number, limit: number, next: string | null }} Page
 */

/** @typedef {{ code: string, message: string, sheets?: string[], suggested_min_count?: number }} Note */

/**
 * @typedef {object} Problem
 * @property {string} code
 * @property {string} title
 * @property {string} detail
 * @property {string | null} [hint]
 * @property {string[]} [readings] Query strings.
 * @property {string[]} [baskets] What a basket is in each reading.
 * @property {number | null} [suggested_min_count]
 * @property {string} [upload] The kept upload that was not found.
 */

/** @typedef {Record<string, string | number | boolean | string[] | null>} ReadAs Reading parameters. */
/** @typedef {{ name: string, role: string, values: string[], distinct: number | null }} DataColumn */
/** @typedef {{ id: string, items: string[] }} Transaction */
/** @typedef {{ item: string, count: number, support: number }} ItemCount */
/** @typedef {{ from: string, to: string }} Period */
/** @typedef {{ part: string, transactions: number, time: Period | null, created_at: string }} Part */
/** @typedef {{ transactions: number, value: number | null }} Total */
/** @typedef {Total & { segments?: (Total & { segment: string })[] }} Totals */
/** @typedef {{ length: number, count: number }} LengthCount */

/**
 * @typedef {object} Dataset
 * @property {string} id
 * @property {number} version
 * @property {number} transactions
 * @property {number} items
 * @property {number} occurrences
 * @property {Period | null} time
 * @property {number | null} value
 * @property {{ name: string, distinct: number }[]} levels
 * @property {number} parts
 * @property {{ listed: number, key_column: string, name_column: string | null } | null} products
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
 * @property {number} [value]
 * @property {number} [consequent_value]
 * @property {number | null} [excess_value]
 */

/** @typedef {Sides & Measures} Rule */
/** @typedef {{ items: string[], count: number, support: number, value?: number }} Itemset */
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
/** @typedef {(Sides | { items: string[] }) & { a: Measures, b: Measures, z: number, p_adjusted: number }} Difference */
/** @typedef {Page<Difference> & Pick<Findings, "defaults"> & { transactions_a: number, transactions_b: number }} Comparison */
/** @typedef {{ item: string, rank: number, related: string, score: number, count: number, confidence: number, lift: number }} RelatedItem */

/**
 * @typedef {object} Backtest
 * @property {number | null} hit_rate
 * @property {number | null} popular_hit_rate
 * @property {number | null} coverage
 * @property {number} trained_on
 * @property {number} tested
 * @property {Note[]} notes
 */

export {};
