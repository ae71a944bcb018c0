// An app in TypeScript, which is only compiled: it checks the types as the installed package gives them.
import { type GameRecord, type LadderView, load } from "rlcard-go";

const rlcard = await load({ tables: [{ options: { players: 5 } }] });
const game = rlcard.newGame({ game: "ruler", options: { players: 5, variants: ["president"] }, seed: 1 });
const bot = game.agent("level:7", { model: new Uint8Array() });
while (!game.over) game.step(bot.act(game.request()));

export const record: GameRecord = game.record();
export const hand: string[] = game.view(0).hand;
export const stock: number = game.view<LadderView>(0).stock;
// @ts-expect-error: an action is its name
game.step(3);
