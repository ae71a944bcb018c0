// Package engine serves the games to the Python package, or to a client in any other
// language. It is the command "rlcard engine".
//
// # The protocol
//
// The engine first writes {"protocol":1}. Then each line of JSON on its input gets one line in reply, with
// the request's "id". A failure has an "error", and a "kind" of "illegal", "usage" or "failure".
//
// A pipe would copy each observation twice, so the arrays lie in a file that both processes map. A reply that
// brings new arrays has "memory": the file's "path", and each array's "name", "dtype", "shape" and "offset".
// The client removes the file once it has mapped it. It writes "actions" and "choices", and only reads the rest.
//
// A request's "op" is one of these. A table is given as "game" and "options".
//
//   - open takes a table, "encoder", "against" or "policy", "workers", "tables", "seat", "autoreset", "next_step",
//     "max_steps", "skip_forced" and "forfeit". It replies with "spec", and the arrays "actions", "random_actions",
//     "players", "observations", "masks", "rewards", "done", "truncated", "final_players", "final_observations"
//     and "final_masks".
//   - reset deals, from "seed" or "seeds", "seats" and "deals". With "seed", the games are those of package batch.
//     With "mask" it deals only at the tables that are marked, which go on to their next games unless there are "seeds".
//   - step takes the array "actions".
//   - positions writes a batch of positions, of "player" if there is one.
//   - render replies with the "text" of the table "index", as "player" sees it.
//   - save replies with a "state", which restore takes up at tables that were opened in the same way.
//   - evaluate measures the client. It takes a table, "encoder", "against" or "policy", "workers", "games"
//     and "seed", and replies with the "result".
//   - encode writes the position of "line", a request of the bot protocol, with "encoder". It replies
//     with "spec" if the table is new.
//   - model takes "model" and a table. It replies with "spec", "algo", "scores" and "model": the file, as F32, in base64.
//
// With "policy":true the client plays the opponents too. Whenever the engine needs moves from the client, it
// replies with "rows": the number of positions that it has written. "opponent" is true if they are an opponent's,
// and the array "tables" then says which open table each is from. The client writes "choices" and sends the op
// answer, whose reply is more "rows" or else the operation's own. Any other request abandons the operation.
package engine
