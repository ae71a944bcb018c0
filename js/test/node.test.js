import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { load } from "rlcard-go";

const globals = Object.keys(globalThis);
const rlcard = await load();

/** Runs the binary, and returns the lines of its output. @param {string} command @param {object[]} [input] */
function binary(command, input = []) {
  const options = { input: input.map((line) => `${JSON.stringify(line)}\n`).join(""), encoding: "utf8", stdio: "pipe" };
  return execFileSync(process.env.RLCARD, command.split(" "), options).trim().split("\n");
}

/** Plays a game to its end, and returns the requests and the answers. */
function play(game, bot) {
  const [requests, answers] = [[], []];
  while (!game.over) {
    requests.push(game.request());
    answers.push(game.step(bot.act(requests.at(-1))).action);
  }
  return { requests, answers };
}

const TABLES = {
  "--game ruler": {},
  "--players 5 --variant president": { options: { players: 5, variants: ["president"] } },
  "--players 2": { options: { players: 2 } },
  "--game ladder --variant speed": { game: "ladder", options: { variants: ["speed"] } },
};

for (const [flags, table] of Object.entries(TABLES)) {
  test(`${flags}: a seed gives the binary's game`, () => {
    const game = rlcard.newGame({ ...table, seed: 7 });
    play(game, game.agent("heuristic"));
    const [want] = binary(`simulate ${flags} --agents heuristic --seed 7 --games 1 --record -`);
    assert.deepEqual(game.record(game.returns.map(() => "heuristic")), JSON.parse(want));
    assert.deepEqual(game.returns, JSON.parse(want).returns);
  });

  test(`${flags}: a level answers as the binary's does, and its record passes the referee`, () => {
    const game = rlcard.newGame({ ...table, seed: 3 });
    const { requests, answers } = play(game, game.agent("level:7"));
    assert.deepEqual(answers, binary("bot --agent level:7 --seed 3", requests));
    assert.deepEqual(answers, requests.map(rlcard.agent("level:7", { seed: 3 }).act));
    binary("replay --check -", [game.record()]);
  });
}

test("a model of one's own plays alone, at a level and in a search", () => {
  binary("train --steps 20k --hidden 16 --eval-games 0 --workers 1 --out run");
  const model = readFileSync("run/model.safetensors");
  for (const [name, agent] of [
    ["run", [model]],
    ["run", [new Uint8Array(model).buffer]],
    ["run?sample", ["pretrained?sample", { model }]],
    ["level:6,model=run", ["level:6", { model }]],
    ["search:model=run,playouts=32,horizon=5", ["search:playouts=32,horizon=5", { model }]],
  ]) {
    const game = rlcard.newGame({ seed: 1 });
    const { requests, answers } = play(game, game.agent(...agent));
    assert.deepEqual(answers, binary(`bot --agent ${name}`, requests), name);
  }
  assert.throws(() => rlcard.newGame({ game: "ladder" }).agent(model), /does not fit ladder/);
  assert.throws(() => rlcard.newGame().agent(model.subarray(0, 999)), /cut off|corrupt|truncated/);
  assert.throws(() => rlcard.newGame().agent("greedy", { model }), /greedy plays no model/);
});

test("an error names its cause, and the game goes on", async () => {
  const game = rlcard.newGame({ seed: 1 });
  const [bot, request] = [game.agent("level:3"), game.request()];
  for (const [mistake, message] of [
    [() => game.step("pass"), /illegal action.*pass/],
    [() => game.step("banana"), /"banana" is not an action/],
    [() => game.step(3), /an action must be a string/],
    [() => game.view(4), /there is no player 4/],
    [() => game.record(), /player 0 is still to move/],
    [() => game.agent("level:11"), /from 1 to 10/],
    [() => game.agent("gredy"), /did you mean "greedy"/],
    [() => game.agent("runs/mine"), /opens no files/],
    [() => game.agent("exec:cat"), /exec/],
    [() => game.agent(7), /an agent is a name/],
    [() => bot.act(undefined), /not a request/],
    [() => bot.act("{"), /not a request/],
    [() => bot.act({ ...request, player: 1 }), /player 1 is not to move/],
    [() => bot.act({ ...request, view: { ...request.view, hand: ["3"] } }), /the hand's size is 1/],
    [() => rlcard.newGame({ players: 5 }), /unknown setting "players"/],
    [() => rlcard.newGame({ options: { players: 99 } }), /players must be from 2 to 20/],
    [() => rlcard.newGame({ game: "chess" }), /unknown game "chess"/],
    [() => rlcard.newGame({ seed: -1 }), /seed must be a whole number/],
  ]) {
    assert.throws(mistake, message);
  }
  await assert.rejects(load({ baseURL: "file:///nowhere" }), /nowhere\/rlcard.wasm/);
  assert.deepEqual(game.request(), request);
  play(game, bot);
  assert.throws(() => game.step("pass"), /the game is over/);
  binary("replay --check -", [game.record()]);
});

test("many games may be in progress at once", () => {
  const options = { players: 2, ranks: 3, rounds: 1 };
  const games = Array.from({ length: 600 }, (_, seed) => rlcard.newGame({ options, seed }));
  options.players = 3;
  while (games.some((game) => !game.over)) {
    for (const game of games) if (!game.over) game.step(game.request().legal.at(-1));
  }
  assert.equal(new Set(games.map((game) => game.record().returns.length)).size, 1);
  binary("replay --check -", games.map((game) => game.record()));
});

test("ten thousand games leave memory flat", () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const used = (games) => {
    for (let seed = 0; seed < games; seed++) {
      const game = rlcard.newGame({ options: { players: 2, ranks: 2, rounds: 1 }, seed });
      play(game, game.agent("level:5"));
    }
    collect();
    const { heapUsed, external } = process.memoryUsage(); // the module's memory is external
    return heapUsed + external;
  };
  const before = used(1000);
  const growth = used(9000) - before;
  assert.ok(growth < 4e6, `it grew by ${growth} bytes`);
});

test("the package defines no globals", () => assert.deepEqual(Object.keys(globalThis), globals));
