"""Trains ../tables.onnx. docs/models.md gives the commands."""

import argparse
import random
from pathlib import Path
from random import choice, uniform

import compose
import cv2
import numpy as np
import onnx
import torch
import typeset
from network import Conv, Network
from torch import Tensor
from torch.nn import functional
from typeset import chance

BATCH, HEIGHT, WIDTH, POOL = 8, 320, 288, 2500
# A table's core lies this many pixels of the page inside it. It must agree with ../segment.go.
CORE_INSET = 6

# A page's planes, and the boxes of its upright and of its sideways tables.
Example = tuple[np.ndarray, list[typeset.Box], list[typeset.Box]]


def example(page: compose.Page) -> Example:
    return compose.planes(page.ink), page.tables, page.sideways


def coverage(box: np.ndarray, grow: float) -> np.ndarray:
    """The share of each output cell that a box covers. The box is in input cells, and grows by pixels of the page."""
    x0, y0, x1, y1 = (box + np.array([-1, -1, 1, 1]) * grow / compose.CELL) / 2

    def along(start: float, end: float, size: int) -> np.ndarray:
        cells = np.arange(size // 2, dtype=np.float32)
        return np.clip(np.minimum(cells + 1, float(end)) - np.maximum(cells, float(start)), 0, 1)

    return np.outer(along(y0, y1, HEIGHT), along(x0, x1, WIDTH))


def augmented(planes: np.ndarray, upright: list[typeset.Box], sideways: list[typeset.Box]) -> tuple[np.ndarray, np.ndarray]:
    """Scales, moves, turns and mirrors a page. Returns the input, and the three targets with their weight."""
    height, width = planes.shape[:2]
    scale, turned = uniform(0.7, 1.15), chance(0.06)
    angle = np.radians(random.gauss(0, choice([0, 0, 0.3, 1])) + 90 * turned + 180 * chance(0.5 if turned else 0.12))
    matrix = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) * (scale * uniform(0.9, 1.1) * (-1 if chance(0.08) else 1), scale)
    shift = np.array([WIDTH / 2 + uniform(-25, 25), HEIGHT / 2 + uniform(-45, 45)]) - matrix @ (width / 2, height / 2)
    # OpenCV counts from the middle of a pixel, and boxes from its corner.
    moved = cv2.warpAffine(planes, np.c_[matrix, shift + matrix @ (0.5, 0.5) - 0.5], (WIDTH, HEIGHT))
    moved = cv2.multiply(moved, (uniform(0.7, 1.3), uniform(0.7, 1.5), uniform(0.7, 1.5), uniform(0.5, 1.4)))
    targets = np.zeros((4, HEIGHT // 2, WIDTH // 2), np.float32)
    # Ink counts for more than blank paper.
    targets[3] = 0.6 + (cv2.blur(moved[::2, ::2, 0], (3, 3)) > 4)

    def place(box: typeset.Box) -> np.ndarray:
        corners = np.array(box)[[0, 1, 2, 1, 0, 3, 2, 3]].reshape(4, 2) / compose.CELL @ matrix.T + shift
        return np.r_[corners.min(0), corners.max(0)]

    if turned:
        moved, upright, sideways = moved[..., [0, 2, 1, 3]], sideways, upright
    for box in map(place, upright):
        whole = coverage(box, 2)
        targets[0] = np.maximum(targets[0], whole)
        targets[1] += coverage(box, -CORE_INSET)
        # A small table counts for as much as a large one, and the lines at its edges count most.
        targets[3] += coverage(box, 24) * min(3, 1500 / (whole.sum() + 1)) + 1.5 * (coverage(box, 24) - coverage(box, -18))
    for box in map(place, sideways):
        targets[2] += coverage(box, 2)
    targets[:3] = np.minimum(targets[:3], 1)
    return moved, targets


class Muon(torch.optim.Optimizer):
    """Momentum with orthogonalised steps, which needs far fewer of them than Adam. PyTorch's takes no convolutions."""

    def __init__(self, weights: list[Tensor]) -> None:
        super().__init__(weights, {"lr": 0})

    @torch.no_grad()
    def step(self) -> None:
        rate = self.param_groups[0]["lr"]
        for weight in self.param_groups[0]["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight)).lerp_(weight.grad, 0.1)
            x = weight.grad.lerp(momentum, 0.9).flatten(1)
            x = x / (x.norm() + 1e-12)
            for _ in range(5):
                gram = x @ x.T
                x = 3.4445 * x + (-4.775 * gram + 2.0315 * gram @ gram) @ x
            weight.mul_(1 - 0.03 * rate).sub_(x.view(weight.shape), alpha=rate)


def export(network: Network, file: Path) -> None:
    sides = {2: "height", 3: "width"}
    torch.onnx.export(
        network.eval(), (torch.zeros(1, 4, HEIGHT, WIDTH),), file, dynamo=False, opset_version=17,
        input_names=["planes"], output_names=["logits"], dynamic_axes={"planes": sides, "logits": {2: "rows", 3: "columns"}},
    )  # fmt: skip
    network.train()


@torch.no_grad()
def load_exported(network: Network, file: Path, sample: Tensor) -> None:
    """Takes the weights of an export, which has folded each batch norm into its convolution. The sample parts them again."""
    graph = onnx.load(file).graph
    stored = {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in graph.initializer}
    convolutions = (node for node in graph.node if node.op_type == "Conv")
    norms = {block[0]: block[1] for block in network.modules() if isinstance(block, Conv)}

    def fill(conv: torch.nn.Conv2d, inputs: tuple[Tensor]) -> None:
        weight, bias = (stored[name] for name in next(convolutions).input[1:])
        if conv not in norms:
            conv.weight.copy_(weight)
            conv.bias.copy_(bias)
            return
        variance, mean = torch.var_mean(functional.conv2d(inputs[0], weight, bias, conv.stride, conv.padding), (0, 2, 3))
        conv.weight.copy_(functional.normalize(weight, dim=(1, 2, 3)))
        norms[conv].weight.copy_(variance.sqrt())
        norms[conv].bias.copy_(mean)

    # The export lists its convolutions in the order in which they run.
    hooks = [module.register_forward_pre_hook(fill) for module in network.modules() if isinstance(module, torch.nn.Conv2d)]
    network(sample)
    for hook in hooks:
        hook.remove()


def batch(examples: list[Example]) -> tuple[Tensor, Tensor]:
    inputs, targets = zip(*(augmented(*e) for e in examples))
    return torch.from_numpy(np.stack(inputs)).permute(0, 3, 1, 2) / 255, torch.from_numpy(np.stack(targets))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="the folder that TestExportFittingPages wrote")
    parser.add_argument("--fonts", type=Path, default=Path("/usr/share/fonts"))
    parser.add_argument("--steps", type=int, default=6200)
    parser.add_argument("--start-from", type=Path, help="a model to train further, at half the rate")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent.parent / "tables.onnx")
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    typeset.find_fonts(args.fonts)

    torch.manual_seed(0)
    network, start = Network().to(memory_format=torch.channels_last), 0
    checkpoint = args.pages / "checkpoint.pt"
    if checkpoint.exists():
        start, state = torch.load(checkpoint)
        network.load_state_dict(state)
    random.seed(start)
    np.random.seed(start)
    inner = [p for p in network.parameters() if p.ndim == 4 and p is not network.head.weight]
    rates = {Muon(inner): 0.02, torch.optim.Adam([p for p in network.parameters() if all(p is not q for q in inner)], fused=True): 0.004}

    files = sorted(args.pages.glob("*.png"))
    # ICDAR has the most pages and the least variety.
    weights = [1 if file.name.startswith("icdar") else 2.5 for file in files]
    pages = [compose.read_page(file) for file in files]
    composer, real = compose.Composer(pages), [example(page) for page in pages]
    made, losses = [example(composer.page()) for _ in range(100)], []
    if args.start_from:
        rates = {optimiser: rate / 2 for optimiser, rate in rates.items()}
        if start == 0:
            load_exported(network, args.start_from, batch(random.sample(real, 24) + made[:40])[0])
    for step in range(start, args.steps):
        made = made[-POOL:] + [example(composer.page()) for _ in range(2)]
        x, y = batch(random.choices(real, weights, k=3) + made[-2:] + random.sample(made, BATCH - 5))
        loss = functional.binary_cross_entropy_with_logits(network(x).contiguous(), y[:, :3], y[:, 3:])
        network.zero_grad()
        loss.backward()
        for optimiser, rate in rates.items():
            optimiser.param_groups[0]["lr"] = rate * min(1, (step - start + 1) / 20, 2 * (1 - step / args.steps))
            optimiser.step()
        losses.append(loss.item())
        if (step + 1) % 50 == 0:
            print(f"step {step + 1}: loss {np.mean(losses[-50:]):.4f}", flush=True)
            torch.save((step + 1, network.state_dict()), checkpoint)
    export(network, args.out)


if __name__ == "__main__":
    main()
