"""Train a small PyTorch policy for Peasant to Ruler against greedy, by actor-critic, and measure it."""

import numpy as np
import torch
from torch import nn

import rlcard_go

TABLES, HORIZON, UPDATES = 256, 8, 120


class Network(nn.Module):
    """Scores each action by its features, with weights that depend on the observation."""

    def __init__(self, table: rlcard_go.Table) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(table.observation_size, 64), nn.ReLU(), nn.Linear(64, table.feature_size + 1)
        )

    def forward(self, positions: rlcard_go.Positions) -> tuple[torch.Tensor, torch.Tensor]:
        head = self.layers(torch.from_numpy(positions["observation"]))
        scores = (head[:, None, 1:] @ torch.from_numpy(positions["action_features"]).mT)[:, 0]
        return scores.masked_fill(~torch.from_numpy(positions["action_mask"]), -torch.inf), head[:, 0]


def train(env: rlcard_go.VectorEnv) -> Network:
    network = Network(env.table)
    optimizer = torch.optim.Adam(network.parameters(), lr=3e-3)
    env.reset(seed=1)
    for _ in range(UPDATES):
        steps = []
        for _ in range(HORIZON):
            scores, values = network(env.positions())
            choice = torch.distributions.Categorical(logits=scores, validate_args=False)
            actions = choice.sample()
            _, rewards, done, _, _ = env.step(actions.numpy())
            steps.append((choice.log_prob(actions), values, torch.from_numpy(rewards), torch.from_numpy(done)))
        loss, returns = torch.zeros(()), network(env.positions())[1].detach()
        for log_probability, values, rewards, done in reversed(steps):
            returns = rewards + returns * ~done
            advantage = returns - values
            loss += (advantage**2 / 2 - advantage.detach() * log_probability).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    return network


def main() -> rlcard_go.Result:
    torch.manual_seed(1)
    torch.set_num_threads(1)
    with rlcard_go.VectorEnv("ruler", TABLES, against="greedy", rounds=1, skip_forced=True) as env:
        network = train(env)

    @torch.no_grad()
    def policy(positions: rlcard_go.Positions) -> np.ndarray:
        return network(positions)[0].argmax(1).numpy()

    return rlcard_go.evaluate(policy, against="greedy", game="ruler", games=2000)


if __name__ == "__main__":
    print("score against greedy:", main().score)
