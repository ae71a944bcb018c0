"""What the environments share: tables in an engine."""

import contextlib
import copy
import threading
import warnings
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, TypeVar

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from ._engine import Engine, EngineError, IllegalActionError, binary
from ._render import RENDER_MODES, draw
from ._requests import (
    Agent,
    Option,
    Policy,
    Positions,
    checked_actions,
    opponents_of,
    play,
    read_positions,
    table_fields,
    table_of,
    whole,
    whole_or_none,
)

OnIllegal = Literal["raise", "forfeit"]
T = TypeVar("T")


class CopiesDeeply:
    """Has copy.copy make an independent environment too: a shallow copy would share the game."""

    def __copy__(self: T) -> T:
        return copy.deepcopy(self)


def _nobody() -> None:
    """Stand in for a weak reference that is dead."""


class SharedEngine(Engine):
    """An engine that an environment shares with its copies, so that a tree search needs no process for each node."""

    def __init__(self) -> None:
        super().__init__()
        self.lock = threading.RLock()
        self.users: weakref.WeakSet[Tables] = weakref.WeakSet()
        self.holder: Callable[[], Tables | None] = _nobody  # the user whose position the engine has


class Tables:
    """Tables in an engine. They can be copied and pickled."""

    def __init__(
        self,
        game: str | None,
        options: dict[str, Option],
        *,
        encoder: str | None,
        on_illegal: OnIllegal,
        render_mode: str | None,
        count: int = 1,
        against: Agent | Sequence[Policy] | None = None,
        seat: int | None = None,
        workers: int | None = None,
        skip_forced: bool = False,
        autoreset: bool = False,
        next_step: bool = False,
        max_steps: int | None = None,
    ) -> None:
        if on_illegal not in ("raise", "forfeit"):
            raise ValueError(f'on_illegal must be "raise" or "forfeit", not {on_illegal!r}')
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"render_mode must be None or one of {RENDER_MODES}, not {render_mode!r}")
        if against == "":
            raise ValueError('against must name an agent, such as "greedy"')
        self._request = table_fields(game, options, encoder, against) | {
            "tables": whole("num_envs", count, 1),
            "seat": whole_or_none("seat", seat, 0),
            "workers": whole_or_none("workers", workers, 1),
            "skip_forced": bool(skip_forced),
            "autoreset": autoreset,
            "next_step": next_step,
            "max_steps": whole_or_none("max_episode_steps", max_steps, 1),
            "forfeit": on_illegal == "forfeit",
        }
        self._count, self._render_mode, self._self_play = int(count), render_mode, against is None
        self._opponents = opponents_of(against)
        self._arrays: dict[str, NDArray[Any]] = {}  # none until a game is dealt
        self._state: str | None = None  # the position, unless only the engine has it
        self._open()
        self._request |= {"game": self.table.game, "options": self.table.options}

    @property
    def _shares_engine(self) -> bool:
        """Whether copies do. The arrays of many tables are the engine's own, so a copy of those needs another."""
        return self._count == 1 and not self._request["autoreset"]

    def _open(self) -> None:
        engine = SharedEngine()
        try:
            spec = engine.call("open", **self._request)["spec"]
            if "truncated" not in engine.arrays:
                raise EngineError(f"{binary()} is older than rlcard_go: use one release of both")
            self.table, self._bounds = table_of(spec), spec["bounds"]
        except BaseException:
            engine.close()
            raise
        self._join(engine)
        if self._state is None:
            engine.holder = weakref.ref(self)

    def _join(self, engine: SharedEngine) -> None:
        self._engine: SharedEngine | None = engine
        with engine.lock:
            engine.users.add(self)

    def _running(self) -> SharedEngine:
        if self._engine is None:
            raise EngineError("the engine has stopped: make a new environment")
        self._engine.check()
        return self._engine

    @contextlib.contextmanager
    def _held(self) -> Iterator[Engine]:
        """Yield the engine at this position. If a copy was using it, that copy's position is saved first."""
        engine = self._running()
        with engine.lock:
            holder = engine.holder()
            if holder is not self:
                if holder is not None:
                    holder._save()
                engine.holder = _nobody
                engine.call("restore", state=self._state)
                engine.holder = weakref.ref(self)
            yield engine

    def _save(self) -> None:
        with self._running().lock:
            if self._state is None:
                self._state = self._running().call("save")["state"]

    def _play(self, engine: Engine, op: str, **request: Any) -> None:
        self._state = None
        play(engine, op, self._opponents, **request)
        self._read(engine)

    def _read(self, engine: Engine) -> None:
        self._arrays = engine.arrays
        if self._shares_engine:  # a copy may use it next
            self._arrays = {name: engine.arrays[name].copy() for name in _SHOWN}

    def __getstate__(self) -> dict[str, Any]:
        self._save()
        return self.__dict__ | {"_engine": None, "_arrays": {}, "_dealt": bool(self._arrays)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        dealt = state.pop("_dealt")
        self.__dict__.update(state)
        self._open()
        with self._held() as engine:
            if dealt:
                self._read(engine)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Tables":
        twin = memo[id(self)] = Tables.__new__(Tables)
        if not self._shares_engine:
            twin.__setstate__(copy.deepcopy(self.__getstate__(), memo))
        else:
            self._save()
            twin.__dict__.update(self.__dict__, _opponents=copy.deepcopy(self._opponents, memo))
            twin._join(self._running())
        return twin

    def __getitem__(self, name: str) -> NDArray[Any]:
        """Return an array, which the next step may overwrite."""
        self._running()
        if not self._arrays:
            raise ValueError("no game is in progress: call reset")
        return self._arrays[name]

    def observation_space(self, *rows: int) -> spaces.Box:
        return _box(self._bounds.get("observation"), (*rows, self.table.observation_size))

    def feature_space(self) -> spaces.Box:
        return _box(self._bounds.get("features"), (len(self.table.action_names), self.table.feature_size))

    def reset(
        self,
        seed: int | Sequence[int | None] | None,
        rng: np.random.Generator,
        options: dict[str, Any] | None,
        mask: NDArray[np.bool_] | None = None,
    ) -> None:
        """Deal from the seed, or a seed for each table. The environment's generator supplies any that is None.

        With a mask, deal at its tables alone. Without seeds, they go on to the games that autoreset would deal.
        """

        def drawn(seed: int | None) -> int:
            return int(rng.integers(1 << 63)) if seed is None else whole("seed", seed, 0, 64)

        request = self._reset_fields(options or {})
        if isinstance(seed, Sequence | np.ndarray):
            request["seeds"] = [drawn(each) for each in self._for_each_table("seeds", seed)]
        else:
            request["seed"] = drawn(seed)
        if mask is not None and (self._arrays or not mask.all()):
            request["mask"] = mask
        with self._held() as engine:
            self._play(engine, "reset", **request)

    def _reset_fields(self, options: dict[str, Any]) -> dict[str, Any]:
        known = ["deal"] if self._self_play else ["seat", "deal"]
        for name in options:
            if name in ("game", "encoder", "variants", *self.table.options):
                raise ValueError(f"reset cannot change the table: give {name} when making the environment")
            if name not in known:  # no error, since the toolkits' own checks pass such options
                warnings.warn(f"reset ignores the option {name!r}: here it takes {' and '.join(known)}", stacklevel=4)
        request: dict[str, Any] = {}
        if (seat := options.get("seat")) is not None and not self._self_play:
            seats = self._for_each_table("seats", seat) if np.ndim(seat) else [seat] * self._count
            request["seats"] = [whole("seat", each, 0) for each in seats]
        if (deal := options.get("deal")) is not None:
            request["deals"] = _decks(deal)
        return request

    def _for_each_table(self, name: str, values: Sequence[T]) -> Sequence[T]:
        if len(values) != self._count:
            raise ValueError(f"there are {len(values)} {name} for {self._count} tables: give one, or one for each")
        return values

    def step(self, actions: ArrayLike, shape: tuple[int, ...] = ()) -> None:
        with self._held() as engine:
            engine.arrays["actions"][:] = checked_actions(actions, shape)
            try:
                self._play(engine, "step")
            except IllegalActionError as error:
                if self._request["forfeit"]:
                    raise
                raise IllegalActionError(
                    f'{error}. Choose by the action mask, or pass on_illegal="forfeit" to make it lose the game'
                ) from None

    def positions(self, player: int | None = None) -> Positions:
        with self._held() as engine:
            engine.call("positions", player=player)
            return read_positions(engine, np.arange(self._count))

    def render(self, player: int | None = None, index: int = 0) -> str | NDArray[np.uint8] | None:
        if self._render_mode is None:
            return None
        with self._held() as engine:
            text = str(engine.call("render", index=index, player=player)["text"])
        if self._render_mode == "human":
            print(text)
            return None
        return text if self._render_mode == "ansi" else draw(text, self.table.players)

    def close(self) -> None:
        engine, self._engine, self._arrays = self._engine, None, {}
        if engine is None:
            return
        with engine.lock:
            engine.users.discard(self)
            if engine.holder() is self:
                engine.holder = _nobody
            if not engine.users:
                engine.close()


_SHOWN = ("observations", "masks", "players", "rewards", "done", "truncated", "random_actions")


def _box(bounds: list[list[float]] | None, shape: tuple[int, ...]) -> spaces.Box:
    """Return the space within a low and a high for each float of a row, or else that of all finite floats."""
    largest = np.finfo(np.float32).max
    low, high = (np.full(shape, bound, np.float32) for bound in bounds or (-largest, largest))
    return spaces.Box(low, high, shape, np.float32)


def _decks(deal: Any) -> list[list[str]]:
    """Read one deck, or a list of them. A deck is a list of cards, or one string of them."""

    def is_deck(value: Any) -> bool:
        return isinstance(value, Sequence | np.ndarray) and len(value) > 0 and all(isinstance(c, str) for c in value)

    def cards(deck: Sequence[str]) -> list[str]:
        return deck.replace(",", " ").split() if isinstance(deck, str) else list(deck)

    if is_deck(deal) and (isinstance(deal, str) or len(cards(deal[0])) < 2):
        return [cards(deal)]
    if isinstance(deal, Sequence | np.ndarray) and len(deal) > 0 and all(map(is_deck, deal)):
        return [cards(deck) for deck in deal]
    raise TypeError(
        f'deal must be a list of cards, such as ["7S", "10H", …], or such a list for each round: {deal!r:.60}'
    )
