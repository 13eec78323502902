from statistics import mean

import numpy as np
import pytest
from gymnasium import spaces
from pettingzoo import ParallelEnv
from pettingzoo.utils.conversions import parallel_to_aec
from playact import Entity
from playact.pettingzoo import ZooGame

MOVES = np.array([[0, 0], [-1, 0], [1, 0], [0, -1], [0, 1]]) * 0.1
KEYS = [None, "Left", "Right", "Up", "Down"]


class Chase(ParallelEnv):
    """Two hounds are rewarded for being near a hare. An observation is one's own place and the way to the hare."""

    render_mode = None

    def __init__(self):
        self.metadata = {"name": "chase"}
        self.possible_agents = ["hound_0", "hound_1", "hare"]

    def action_space(self, agent):
        return spaces.Discrete(5)

    def observation_space(self, agent):
        return spaces.Box(-np.inf, np.inf, (4,))

    def reset(self, seed=None, options=None):
        random = np.random.default_rng(seed)
        self.agents, self.time = list(self.possible_agents), 0
        self.places = {agent: random.uniform(-3, 3, 2) for agent in self.agents}
        return self.observe(), {agent: {} for agent in self.agents}

    def observe(self):
        return {agent: np.concatenate([at, self.places["hare"] - at]) for agent, at in self.places.items()}

    def step(self, actions):
        for agent, action in actions.items():
            self.places[agent] += MOVES[action] * (0.37 if agent == "hare" else 1)
        self.time += 1
        observations, is_over = self.observe(), self.time == 100
        rewards = {agent: float(np.hypot(*it[2:]) < 1) for agent, it in observations.items()}
        self.agents = [] if is_over else self.agents
        ended, never = dict.fromkeys(actions, is_over), dict.fromkeys(actions, False)
        return observations, rewards, never, ended, {agent: {} for agent in actions}


def pursue(agent, observation):
    return int(np.argmax(MOVES @ observation[2:]))


def wander(agent, observation):
    return 1 + int(abs(observation[0] + 2 * observation[1])) % 4


def entities(observations):
    return [Entity(agent, agent.split("_")[0], it[:2]) for agent, it in observations.items()]


def total(env, policy, seed):
    (observations, _), reward = env.reset(seed=seed), 0
    while env.agents:
        observations, rewards, *_ = env.step({"hare": wander("hare", observations["hare"]), **policy(observations)})
        reward += rewards["hound_0"] + rewards["hound_1"]
    return reward


@pytest.mark.parametrize(
    ("wrap", "view"),
    [(lambda env: env, {"entities": entities}), (parallel_to_aec, {"names": [None, None, "across", "along"]})],
)
def test_two_agents_are_learned_while_a_third_plays_against_them(tmp_path, wrap, view):
    hounds = ["hound_0", "hound_1"]
    game = ZooGame(wrap(Chase()), tmp_path / "chase", agents=hounds, others=wander, actions=KEYS, **view)
    game.record(pursue)
    policy = game.learn()
    seeds = range(20, 24)
    teacher = [total(Chase(), lambda all: {it: pursue(it, all[it]) for it in hounds}, seed) for seed in seeds]
    scores = game.score(seeds)
    assert mean(scores) >= 0.8 * mean(teacher) > 0, game.script()
    assert total(game.env, policy, 20) == scores[0]


def test_a_mistake_is_named(tmp_path):
    with pytest.raises(ValueError, match="give `others`"):
        ZooGame(Chase(), tmp_path, agents=["hound_0"])
    with pytest.raises(ValueError, match="no agent 'fox'"):
        ZooGame(Chase(), tmp_path, agents=["fox"])
    in_turns = parallel_to_aec(Chase())
    in_turns.metadata = {"name": "chase"}
    with pytest.raises(ValueError, match="take turns"):
        ZooGame(in_turns, tmp_path)
