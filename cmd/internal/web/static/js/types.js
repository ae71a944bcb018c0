// What the server sends. The Go types of the same names explain each field.

/**
 * @typedef {{rank: string, suit: string, name: string}} Card
 * @typedef {{player: number, name: string, agent?: string, cards: number, title?: string, former?: boolean,
 *   status?: string, score?: string, turn?: boolean, winner?: boolean}} Seat
 * @typedef {{name: string, cards: Card[]}} Pile
 * @typedef {{rungs: string[], open: Card[][], needed: string[], stock: number, heaven?: boolean}} Ladders
 * @typedef {{name: string, points: string[], total: string, leads?: boolean}} Row
 * @typedef {{rounds: string[], rows: Row[]}} Sheet
 * @typedef {{heading: string, seats: Seat[], hand: Card[], trick?: Pile[], ladders?: Ladders,
 *   sheet?: Sheet, banner?: string, text?: string, note?: string, verdict?: string}} Scene
 * @typedef {{kind: "deal" | "give" | "play" | "draw" | "pass" | "skip" | "reverse" | "rule" | "clear" | "result", text: string,
 *   player: number, to: number, cards?: Card[]}} GameEvent
 * @typedef {{event: GameEvent, scene: Scene}} Frame
 * @typedef {{action: string, label: string, rank?: string, count?: number}} Move
 * @typedef {{prompt: string, moves: Move[], race?: boolean, barred?: Record<string, string>}} Ask
 * @typedef {{game: string, options: Record<string, number | string[]> | null}} Table
 * @typedef {{id: string, version: number, table: Table, player: number, order: Order | null, scene: Scene,
 *   ask: Ask | null, can_undo: boolean, events: number, log: string[], frames: Frame[]}} State
 * @typedef {State & {rules: Rulebook}} Opening
 * @typedef {{action?: string, card?: string, late?: boolean}} Change
 *
 * @typedef {{action: string, label: string, best: boolean, grade: string, probability: number, value: number,
 *   low: number, high: number, loss: number, loss_margin: number}} Option
 * @typedef {{text: string, ranks: string[], hands: {name: string, cards: number[]}[], scale: number}} Reading
 * @typedef {{adviser: string, exact: boolean, options: Option[], note?: string, reading?: Reading}} Hint
 * @typedef {{frame: number, round: number, prompt: string, played: Option, better: Option, remark: string, rank: number}} Choice
 * @typedef {{adviser: string, choices: Choice[], skipped: number, left: number, summary: string}} Review
 *
 * @typedef {{name: string, help: string, min?: number, max?: number, default?: number, choices?: string[]}} TableOption
 * @typedef {{choice: string, name: string, meaning: string, rival?: string, parts?: string[], on: boolean}} Variant
 * @typedef {{title: string, text: string, heading: string, variants: Variant[]}} Rulebook
 * @typedef {{name: string, options: TableOption[], rules: Rulebook}} ListedGame
 * @typedef {{id: string, label: string, run?: Table}} Offer
 * @typedef {{games: ListedGame[], names: string[], agents: Offer[], table: Table}} Menu
 * @typedef {Table & {opponents: string[], adviser: string, player: number, deal: number}} Order
 * @typedef {{problem: string, players: number, agents: string[], variants?: Variant[]}} Fit
 * @typedef {{mean: number, low: number, high: number}} Interval
 * @typedef {{state: "training" | "stopped" | "finished", update: number, decisions: number, progress: number,
 *   decisions_per_second: number, against: string, score?: Interval, result?: {against: string, score: Interval}, curve: string}} Progress
 */

export {};
