/** Starts the engine. */
export function load(options?: LoadOptions): Promise<Rlcard>;

export interface LoadOptions {
  /**
   * The tables whose built-in models are fetched now: by default, the default Ruler table.
   * Any other model is read when an agent first needs it, and the page waits meanwhile.
   */
  tables?: Table[];
  /** The folder that holds `rlcard.wasm` and `models`, if it is not the package's own. */
  baseURL?: string | URL;
}

export interface Table {
  /** "ruler", which is the default, or "ladder". */
  game?: string;
  /** Such as `{ players: 5, variants: ["president"] }`. Those that are left out take their defaults. */
  options?: Record<string, number | string[]>;
}

export interface Rlcard {
  /** Deals the first game of `rlcard simulate --seed SEED`. Without a seed, it draws one. */
  newGame(setup?: Table & { seed?: number }): Game;
  /** Returns an agent for an app that has its own engine. Its seed is 1 unless you give one. */
  agent(name: string | Model, options?: AgentOptions): Agent;
}

/** The bytes of a model file. */
export type Model = ArrayBuffer | ArrayBufferView;

export interface AgentOptions {
  /** Your own model, for a level or `search` to use in place of `pretrained`. */
  model?: Model;
  /** Decides the agent's random choices, together with the position. */
  seed?: number;
}

export interface Agent {
  /** Returns a legal action for a request of any table, given as an object or as JSON. */
  act(request: Request | string): string;
}

export interface Game {
  /** With every option written out. */
  readonly table: Required<Table>;
  readonly seed: number;
  readonly over: boolean;
  /** The player to move, from 0, or -1 once the game is over. */
  readonly player: number;
  /** Each player's points so far. */
  readonly returns: number[];
  /** Returns the mover's request, even if the move is forced. */
  request(): Required<Request>;
  /** Returns what a player knows, whoever is to move. In Ladder, write `view<LadderView>(player)`. */
  view<V extends RulerView | LadderView = RulerView>(player: number): V;
  /** Makes the mover's move. An illegal one throws, and changes nothing. */
  step(action: string): Step;
  /** Returns an agent, such as "level:7", and checks that it can play here. It has the game's seed unless you give one. */
  agent(name: string | Model, options?: AgentOptions): Agent;
  /** Returns the record of a game that is over. It may be given a name for each player. */
  record(agents?: string[]): GameRecord;
}

export interface Move {
  player: number;
  /** Such as "pass", "7x2" or "give:7". */
  action: string;
}

export interface Step extends Move {
  /** Follows the player's name: "plays 7 7". Like the action, it may show what the others cannot see, such as a gift. */
  description: string;
  /** One for each player. */
  rewards: number[];
  /** Each player's finishing place, from 0, if the move ended a round. */
  places: number[] | null;
}

/** A request of the bot protocol. */
export interface Request extends Table {
  game: string;
  player: number;
  legal?: string[];
  view: RulerView | LadderView;
}

export interface RulerView {
  round: number;
  seats: number[];
  hand: string[];
  cards_left: number[];
  top: Move | null;
  passed: number[];
  finished: number[];
  gave: string[];
  got: string[];
  history: Move[];
  reversed?: boolean;
}

export interface LadderView {
  phase: "turn" | "drawn" | "run" | "race";
  turn: number;
  hand: string[];
  cards_left: number[];
  needed: string[];
  ladders: number[];
  stock: number;
  taken: number[];
  history: Move[];
}

export interface GameRecord extends Required<Table> {
  format: number;
  seed: number;
  agents: string[];
  deals: string[][];
  races?: number[][];
  moves: (Move & { legal: string[] })[];
  returns: number[];
}
