import { load } from "../index.js"; // with a bundler: from "rlcard-go"

const NAMES = ["You", "Ann", "Ben", "Cat"];
const PLACES = ["Ruler", "Vice Ruler", "Vice Peasant", "Peasant"];
/** @param {string} id */
const element = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const rlcard = await load();

function newGame() {
  const game = rlcard.newGame({ game: "ruler", options: { players: NAMES.length } });
  const bot = game.agent(`level:${element("level").value}`);
  element("log").textContent = "";

  /** @param {string} action */
  function move(action) {
    const { player, description, places } = game.step(action);
    const secret = action.startsWith("give") && player !== 0; // only the two who trade see the card
    element("log").prepend(`${NAMES[player]}: ${secret ? "gives a card" : description}\n`);
    if (places) element("log").prepend(`The round is over. You are the ${PLACES[places[0]]}.\n`);
  }

  /** @param {string} action */
  function button(action) {
    const choice = document.createElement("button");
    choice.textContent = action.replace("x", " × ").replace(":", " ");
    choice.onclick = () => {
      move(action);
      nextTurn();
    };
    return choice;
  }

  function nextTurn() {
    while (game.player > 0) move(bot.act(game.request()));
    const { round, hand, top, cards_left } = game.view(0);
    const others = NAMES.map((name, player) => `${name} has ${cards_left[player]}`).slice(1);
    element("status").textContent = game.over
      ? `Game over. Points: ${NAMES.map((name, player) => `${name} ${game.returns[player]}`).join(", ")}.`
      : `Round ${round}. ${others.join(", ")}. ${top ? `Beat ${top.action.replace("x", " × ")}.` : "Your move."}`;
    element("hand").textContent = hand.join(" ");
    element("moves").replaceChildren(...(game.over ? [] : game.request().legal.map(button)));
  }
  nextTurn();
}

element("setup").onsubmit = (event) => {
  event.preventDefault();
  newGame();
};
newGame();
