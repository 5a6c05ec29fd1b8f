"""Runs without an error, and has two layout bugs. Try `stridebook audit` on it."""

import torch

layer = torch.nn.Linear(4, 1)
inputs, targets = torch.randn(8, 4), torch.randn(8)
loss = ((layer(inputs) - targets) ** 2).mean()

table = torch.ones(3, 4).t()
table.reshape(-1)[::2] = 0
