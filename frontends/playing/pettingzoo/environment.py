"""The environment: whose turn it is, what they may say next, and the rewards."""

import operator
import random
from collections.abc import Mapping
from typing import SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv  # type: ignore[import-untyped, unused-ignore]

from scnc.frontends.playing.pettingzoo.encoding import LARGEST, Encoding
from scnc.frontends.playing.terminal.snapshot import board_text
from scnc.playtest.bots import random_action
from scnc.playtest.bots.base import first_words
from scnc.runtime import Game, Program
from scnc.runtime.records import Json


class ScenarioEnv(AECEnv):  # type: ignore[misc, type-arg, unused-ignore]
    """Every player is an agent until the game ends. A referee's questions are answered at random."""

    metadata = {"name": "scnc_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}

    def __init__(
        self,
        program: Program,
        *,
        options: Mapping[str, object] | None = None,
        max_decisions: int = 5000,
        max_pieces: int = 256,
        max_number: int = 100,
        max_facts: int = 128,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f"render_mode must be 'ansi', 'human' or None, not {render_mode!r}")
        if not program.players:
            raise ValueError(f"{program.title} has no players")
        self.program, self.options, self.max_decisions = program, dict(options or {}), max_decisions
        self.render_mode = render_mode
        self.game = Game(program, 0, self.options)  # A wrong option fails here rather than at the first reset.
        self.encoding = Encoding(dict(program.describe()), max_pieces, max_number, max_facts)
        self.possible_agents = list(program.players)
        tokens = len(self.encoding.tokens)
        self.action_spaces = {agent: spaces.Discrete(tokens) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-LARGEST, LARGEST, (self.encoding.size,), np.float32),
                action_mask=spaces.Box(0, 1, (tokens,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._chance = random.Random()
        self.infos: dict[str, Json] = {}
        self._decisions = 0
        self._said: list[tuple[int, str]] = []
        self._names: dict[str, int] = {}
        self._offered: dict[int, str] = {}
        self._vectors: dict[str, NDArray[np.float32]] = {}

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    @property
    def offered(self) -> dict[int, str]:
        """The word that each legal token stands for now."""
        return dict(self._offered)

    def reset(self, seed: int | None = None, options: Mapping[str, object] | None = None) -> None:
        """A seed gives the game that `Game(program, seed)` is, and fixes those of later resets. `options` is unused."""
        if seed is not None:
            self._chance.seed(seed := operator.index(seed))
        self.game = Game(self.program, self._chance.getrandbits(53) if seed is None else seed, self.options)
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.agent_selection, self._skip_agent_selection, self._decisions = self.agents[0], None, 0
        self._next_decision()

    def observe(self, agent: str) -> dict[str, NDArray[np.float32] | NDArray[np.int8]]:
        if agent not in self._vectors:
            self._vectors[agent] = self.encoding.encode(dict(self.game.view(agent)))[0]
        mask = np.zeros(len(self.encoding.tokens), np.int8)
        prefix = []
        if agent == self.agent_selection:
            mask[list(self._offered)] = 1
            prefix = [token for token, _ in self._said]
        return {"observation": self.encoding.with_prefix(self._vectors[agent], prefix), "action_mask": mask}

    def step(self, action: SupportsIndex | None) -> None:
        """Raises ValueError for a token that the mask forbids, and RuleError as `Game.apply` does."""
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        token = None if action is None else operator.index(action)
        if token is None or token not in self._offered:
            raise ValueError(f"{agent} cannot choose token {token} now. See the observation's action_mask")
        said = [*self._said, (token, self._offered[token])]
        text = " ".join(word for _, word in said)
        if following := self.game.choices(agent, text):
            self._said, self._offered = said, self.encoding.offer(following, self._names)
            return
        self.game.apply(agent, text)
        self._decisions += 1
        self._next_decision()
        if self.render_mode == "human":
            self.render()

    def _next_decision(self) -> None:
        game = self.game
        while self._decisions < self.max_decisions and game.to_act and game.to_act[0] not in self.agents:
            game.apply(game.to_act[0], random_action(game, game.to_act[0], self._chance))
            self._decisions += 1
        cut_off = not game.over and self._decisions >= self.max_decisions
        self.terminations, self.truncations = dict.fromkeys(self.agents, game.over), dict.fromkeys(self.agents, cut_off)
        self._said, self._offered, self._vectors = [], {}, {}
        self.infos = {agent: {} for agent in self.agents}
        if outcome := game.outcome:
            loss = 0.0 if outcome.result == "draw" else -1.0
            self.rewards = {agent: 1.0 if agent in outcome.winners else loss for agent in self.agents}
            self.infos = {agent: {"outcome": outcome.to_json()} for agent in self.agents}
            self._accumulate_rewards()
        elif not cut_off:
            self.agent_selection = agent = game.to_act[0]
            view = dict(game.view(agent))
            self._vectors[agent], overflow = self.encoding.encode(view)
            self._names = self.encoding.names(view)
            self._offered = self.encoding.offer(first_words(game, agent), self._names)
            self.infos[agent] = {"overflow": overflow}

    def render(self) -> str | None:
        """The map as a spectator sees it."""
        if self.render_mode is None:
            return None
        text = board_text(self.game)
        if self.render_mode == "ansi":
            return text
        print(text)
        return None

    def close(self) -> None:
        """There is nothing to release."""
