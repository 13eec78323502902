import json
import os
import subprocess
import sys
import warnings
from statistics import mean

import gymnasium
import minari
import numpy as np
import pytest
from gymnasium import spaces
from minari.data_collector import EpisodeBuffer
from PIL import Image
from playact import Entity, PlayactError, State, find_program
from playact._actions import action_map
from playact.gymnasium import GymGame

NAMES = ["x", "speed", "angle", "spin"]
os.environ |= {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}


def balance(observation):
    return int(observation[2] + 0.3 * observation[3] > 0)


def cartpole(folder, render_mode=None, **options):
    env = gymnasium.make("CartPole-v1", max_episode_steps=200, render_mode=render_mode)
    return GymGame(env, folder / "cartpole", **{"names": NAMES, "actions": ["Left", "Right"], **options})


def entries(trace):
    return [json.loads(line) for line in trace.read_text("utf-8").splitlines()[1:]]


def test_the_program_is_in_the_package():
    assert "site-packages" in find_program()
    assert subprocess.check_output([sys.executable, "-m", "playact", "--version"]).startswith(b"playact ")


def test_a_policy_is_recorded_learned_and_given_back(tmp_path):
    game = cartpole(tmp_path)
    assert len(game.record(balance, episodes=3)) == 3
    policy = game.learn()
    assert "actor.angle" in game.script()
    for seed in (50, 51):
        policy.reset()
        observation, _ = game.env.reset(seed=seed)
        for _ in range(150):
            observation, _, has_fallen, _, _ = game.env.step(policy(observation))
            assert not has_fallen
    assert "Play" in policy.why()
    assert mean(game.score(range(60, 63))) > 160


def test_a_function_gives_entities_and_walls(tmp_path):
    env = gymnasium.make("FrozenLake-v1", is_slippery=False)
    holes = np.argwhere(env.unwrapped.desc.T == b"H")

    def entities(cell):
        things = [Entity("player", "elf", np.array([cell % 4, cell // 4])), Entity("gift", "gift", (3, 3))]
        return State(things, size=(4, 4), blocked=holes)

    route = {0: 1, 4: 1, 8: 2, 9: 1, 13: 2, 14: 2}
    keys = ["Left", "Down", "Right", "Up"]
    game = GymGame(env, tmp_path / "lake", entities=entities, actions=keys, success="distance(actor, any gift) == 0")
    game.record(route.get, episodes=2)
    game.learn()
    assert "gift" in game.script().split("behavior")[1]
    assert game.score([0]) == [1.0]


def test_a_box_is_played_as_a_stick(tmp_path):
    env = gymnasium.make("MountainCarContinuous-v0", max_episode_steps=300)
    game = GymGame(env, tmp_path / "car", names=["place", "speed"], actions=["push"])
    game.record(lambda observation: [np.clip(observation[1] * 500, -1, 1)])
    assert game.learn()(env.reset(seed=1)[0]) in env.action_space
    assert min(game.score([7, 8])) > 80


@pytest.mark.parametrize(
    "space",
    [
        spaces.Discrete(3, start=-1),
        spaces.MultiBinary([2, 2]),
        spaces.MultiDiscrete([2, 3], start=[1, 0]),
        spaces.Box(-2, np.inf, (2, 1)),
    ],
)
def test_every_action_comes_back_as_it_was(space):
    actions = action_map(space, None)
    space.seed(0)
    for value in [space.sample() for _ in range(20)]:
        back = actions.decode(actions.encode("ann", value))
        assert back in space
        assert np.array_equal(back, value)
    assert actions.decode([]) in space


def test_frames_become_screenshots(tmp_path):
    [trace] = cartpole(tmp_path, "rgb_array", screenshots=100).record(balance, episodes=1)
    images = [entry["image"] for entry in entries(trace) if "image" in entry]
    assert len(images) == 3
    with Image.open(trace.parent / images[1]) as image:
        assert image.size == (600, 400)


def test_a_person_is_recorded_through_the_play_utility(tmp_path):
    import pygame

    steps = []

    def press_keys(*_):
        steps.append(None)
        events = {2: (pygame.KEYDOWN, {"key": pygame.K_d}), 5: (pygame.QUIT, {})}
        if len(steps) in events:
            pygame.event.post(pygame.event.Event(*events[len(steps)]))

    game = cartpole(tmp_path, "rgb_array")
    [trace] = game.record_person(keys_to_action={"a": 0, "d": 1}, callback=press_keys, fps=1000)
    pressed = [action["name"] for entry in entries(trace) for action in entry["actions"]]
    assert pressed == ["Left", "Left", "Right", "Right", "Right"]


def test_a_minari_data_set_gives_the_same_trace_as_playing(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "sets"))
    game = cartpole(tmp_path)
    observations, actions = [game.env.reset(seed=0)[0]], []
    for _ in range(200):
        actions.append(balance(observations[-1]))
        observations.append(game.env.step(actions[-1])[0])
    no = [False] * 200
    episode = EpisodeBuffer(
        observations=observations, actions=actions, rewards=[1.0] * 200, terminations=no, truncations=no
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        minari.create_dataset_from_buffers("cartpole/test-v0", [episode, episode], env=game.env)
    [imported] = game.import_minari(minari.load_dataset("cartpole/test-v0"), episodes=1)
    assert entries(imported) == entries(game.record(balance, episodes=1)[0])


class Tide(gymnasium.Env):
    """It pays to say whether a wave is above 0."""

    action_space, observation_space = spaces.Discrete(2), spaces.Box(-1, 1, (1,))

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.phase, self.time = self.np_random.uniform(0, 7), 0
        return np.sin([self.phase], dtype=np.float32), {}

    def step(self, action):
        reward = float(action == (np.sin(self.phase) > 0))
        self.phase, self.time = self.phase + 0.2, self.time + 1
        return np.sin([self.phase], dtype=np.float32), reward, False, self.time == 60, {}


def test_practice_improves_a_poor_teacher(tmp_path):
    game = GymGame(Tide(), tmp_path / "tide", names=["height"], actions=["Low", "High"])
    game.record(lambda observation: int(observation[0] > 0.7))
    game.learn()
    before = mean(game.score(range(10)))
    report = game.practise(games=150, faithfulness=0)
    assert mean(game.score(range(10))) > 1.05 * before, report


def test_it_plays_the_levels_that_a_port_asks_for(tmp_path):
    game = cartpole(tmp_path)
    game.record(balance)
    game.learn()
    command = [find_program(), "rehearse", game.project.library, "--port", "0", "--levels", "2", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as scoring:
        assert game.answer_levels(int(scoring.stdout.readline().rsplit(":", 1)[1])) == 2
        assert scoring.stdout.read().count('"score"') == 2


def test_the_game_file_keeps_a_designers_goals(tmp_path):
    file = cartpole(tmp_path).project.game_file
    game = json.loads(file.read_text())
    game["goals"].append({"name": "Lean"})
    file.write_text(json.dumps(game))
    cartpole(tmp_path, success="actor.angle == 0")
    with pytest.raises(PlayactError, match="cannot read"):
        cartpole(tmp_path, success="actor.angle ==")
    assert json.loads(file.read_text())["goals"] == [{"name": "Play", "success": "actor.angle == 0"}, {"name": "Lean"}]


@pytest.mark.parametrize(
    ("options", "policy", "message"),
    [
        ({"names": ["x"]}, balance, "1 names for an observation of 4 values"),
        ({"actions": ["Left"]}, balance, "must have 2 items"),
        ({"names": None, "entities": lambda _: []}, balance, "with the id 'player'"),
        ({"screenshots": 1}, balance, "rgb_array"),
        ({}, lambda _: 2, "2 is not in Discrete"),
    ],
)
def test_a_mistake_is_named(tmp_path, options, policy, message):
    with pytest.raises(ValueError, match=message):
        cartpole(tmp_path, **options).record(policy)


def test_a_command_that_fails_says_why(tmp_path):
    game = cartpole(tmp_path)
    with pytest.raises(PlayactError, match="nothing has been recorded"):
        game.learn()
    with pytest.raises(PlayactError, match="nothing has been learned"):
        game.policy()
    game.record(balance, episodes=1)
    game.learn()
    with pytest.raises(PlayactError, match="40"):
        game.practise(games=1)
