"""Random programs that make one call of torch, half of them with an argument spoilt."""

import ast
import re

from tests.computations import DTYPES, OPERATIONS, tensor

# Beside the names of OPERATIONS: `v` has rank 1, `g` is images, `s` scores and `t` their classes.
MORE = """
    a.view(-1); a.reshape({n}, -1); a.flatten({d}, -1); a.unflatten({d}, (1, -1)); a.t(); a.T; a.mT
    a.contiguous(); a.clone(); a.transpose({d}, 0); g.permute(0, 2, 3, 1); a.movedim({d}, 0)
    a.data; a.squeeze({d}); a.unsqueeze({d}); v.expand(2, -1); v.repeat(2, {n})
    a.narrow({d}, 0, 1); +a; a.select({d}, 0); a.diagonal(0, 0, 1); a.unfold({d}, 1, {n})
    a.flip([{d}]); torch.split(a, {n}); a.as_strided((1,), (1,), 0); a.broadcast_to((2, *c.shape))
    a.cpu(); a.to("cpu", torch.half); a.bool(); a.byte(); a.char(); a.short(); a.int()
    a.bfloat16(); a.double(); a.to(a.device); a.shape; a.ndim; a.dtype; a.size({d}); a.stride({d})
    a.storage_offset(); a.dim(); a.numel(); a.item(); a.tolist(); a.is_contiguous()
    a.requires_grad_(True); a.size(); a.element_size(); a.positive(); a.roll({n}, {d})
    torch.roll(a, (1, -2), (0, {d})); a.roll({n}); a.index_select({d}, t); torch.outer(v, v)
    v.outer(t); a.clamp(0, {x}); a.clamp(min={x}); a.topk({n}, {d}); a.square()
    a.norm(dim={d}, keepdim={flag}); a.min({d}); a.amin({d}); a.argmin({d}); a.std({d}); m.all()
    a.var({d}, unbiased=False); a.log(); a.sqrt(); a.rsqrt(); a.sin(); a.cos(); a.tanh(); a.neg()
    a.sigmoid(); a.relu(); torch.minimum(a, b); s.mm(s.T); a.bitwise_not(); a.log_softmax({d})
    a // b; a % {x}; a // {x}; {x} % a; a + {x}; a * {x}; a ** {x}; {x} ** a; a < {x}; a | b
    a ^ {x}; a.add(b); a.sub(b); a.mul({x}); a.div(b); a.pow({x}); a.eq(b); a.ne({x}); a.lt(b)
    a.le(b); a.gt(b); a.ge(b); a.floor_divide(b); a.remainder(b); a.bitwise_and(b); a.bitwise_or(b)
    a ** b; a.bitwise_xor(b); a.masked_fill(m, {x}); torch.where(m, a, {x})
    torch.concat([a, c], {d}); torch.concatenate([a, c], {d}); v[t]; a[t]; a[m]
    s.gather(1, t[:, None]); v[t * 2 - 1]; a.new_zeros({n}, 2); a.new_ones((2,)); a.new_empty(2)
    a.new_full((2,), {x}); torch.eye({n}, 2); torch.full_like(a, {x})
    torch.full((2,), {x}, dtype=a.dtype); torch.linspace(0, {x}, {n}); torch.arange({x})
    torch.arange(1, 9, {n}, dtype=a.dtype); torch.tensor([[{x}, 1]], dtype=a.dtype)
    torch.zeros({n}, 2); torch.ones(({n},)); torch.empty({n}); torch.rand({n}, dtype=a.dtype)
    torch.randn({n}, requires_grad=True); torch.randint(1, {n}, (3,)); torch.randint({n}, (3,))
    torch.randperm({n}); torch.ones_like(a); torch.empty_like(a); torch.rand_like(a)
    torch.randn_like(a); torch.Size([{n}, 2]); torch.device("cpu").type; torch.finfo(a.dtype).min
    a.zero_(); a.fill_({x}); a.normal_(0, 2); a.uniform_(0, 2); a.copy_(b); a.sub_(b); a.mul_({x})
    a.div_(b); a.clamp_(0, {x}); a.tril_(); a.triu_(1); a.masked_fill_(m, {x}); a.add_(a.flip(0))
    s.index_copy_(0, t, s + 1); a.index_add_({d}, t, c); a[1:].copy_(a[:-1]); a.add_(a.mT)
    a.mul_(a); a[0] = {x}; a[m] = {x}; a[t] = {x}; a[:] = b; a[t] = b; a[1:] = a[:-1]
    a[:, :-1] = a[:, 1:]; a[...] = a[0]; a[t] += 1; a[0] *= b; a += b; a -= {x}; a /= b; a **= 2
    a //= b; a &= b; a[:] = a; a[..., 1:] += a[..., :-1]; a[t] = c[t]; a[m] = b; a[0] = a[-1]
    a[:] = a.mT; a[m] = torch.tensor(1.5); nn.init.zeros_(a); nn.init.ones_(a)
    nn.init.constant_(a, {x}); nn.init.normal_(a, std=0.1); nn.init.uniform_(a, -1, 1)
    nn.init.xavier_uniform_(a); nn.init.kaiming_normal_(a); F.softmax(a, {d}); F.sigmoid(a)
    F.tanh(a); F.gelu(a, approximate="tanh"); F.one_hot(t, {n}); F.dropout(a, 0.5, {flag})
    F.linear(a, w.mT, v); F.linear(s, s, v); F.embedding(t, s); F.layer_norm(a, a.shape[-1:], v, v)
    F.rms_norm(a, a.shape[-1:]); F.pad(a, (1, {n})); F.pad(g, (1, 1, 2, 0))
    F.pad(a, ({d}, 0, 0, -1), value={x}); F.pad(g, (0, -1)); F.batch_norm(s, v, v, training={flag})
    F.conv1d(g[0], g[0], v); F.conv2d(g, g, None, {n}, 1); F.max_pool2d(g, {n})
    F.adaptive_avg_pool2d(g, {n}); F.cross_entropy(s, t); F.cross_entropy(a, c)
    F.cross_entropy(s, t, v, ignore_index={d}, reduction={r})
    F.cross_entropy(g, g.argmax(1), reduction={r}); F.nll_loss(s, t, reduction={r})
    F.l1_loss(a, b); F.mse_loss(a, c, reduction={r}); F.smooth_l1_loss(a, b, reduction={r})
    F.binary_cross_entropy(a, c); F.binary_cross_entropy_with_logits(a, b, reduction={r})
    F.binary_cross_entropy(v[:2], v[:2]); nn.Linear(s.size(1), {n}, bias={flag})(s)
    nn.Embedding({n}, 4, 0)(t); nn.Linear({n}, 2).half()(a)
    nn.Conv1d(g.size(2), 4, {n}, padding=1)(g[0])
    nn.Conv2d(g.size(1), 4, {n}, 1, 1, 2, groups=2)(g)
    nn.Conv2d(g.size(1), {n}, (1, 2), stride=(2, 1))(g); nn.RMSNorm(s.size(1))(s)
    nn.Dropout(0.5).eval()(a); nn.LayerNorm(a.shape[-1:], 1e-5, {flag})(a)
    nn.BatchNorm1d(s.size(1))(s); nn.BatchNorm2d(g.size(1))(g); nn.MaxPool2d({n}, 2, 1)(g)
    nn.AdaptiveAvgPool2d((1, 1))(g); nn.Flatten()(a); nn.Flatten(0, {d})(a); nn.Softmax({d})(a)
    nn.LogSoftmax(dim={d})(a); nn.ReLU()(a); nn.SiLU()(a); nn.Sigmoid()(a); nn.Tanh()(a)
    nn.GELU()(a); nn.Identity()(a); nn.CrossEntropyLoss(label_smoothing=0.1)(s, t)
    nn.NLLLoss()(s, t); nn.MSELoss(reduction={r})(a, b); nn.L1Loss()(a, c); nn.SmoothL1Loss()(a, c)
    nn.BCELoss()(a, c); nn.BCEWithLogitsLoss()(a, c); nn.Parameter(a, {flag})
    nn.Sequential(nn.ReLU(), nn.Flatten())(a); nn.init.trunc_normal_(a, std=0.02)
    nn.init.kaiming_uniform_(a, a={x}); F.normalize(a, dim={d}); F.relu(a, {flag})
    nn.SiLU(inplace={flag})(a); a.relu_(); g.to(memory_format=torch.channels_last)
    g.to(torch.half, memory_format=torch.contiguous_format); torch.max(a, b); a.min(b)
    a.cumprod({d}); (t + {n}).clamp(0, 2) - 1; v[torch.randint({n}, (3,)) - 1]
    torch.cat([t, s.argmax(1)]); nn.ModuleList([nn.Tanh()])[{d}](a)
    nn.ModuleDict(dict(f=nn.Tanh()))["f"](a); nn.Parameter(s) @ g
    a.masked_fill(m, c.sum().to(a.dtype)); a.masked_fill_(m, b)
""".replace("\n", ";").split(";")
CALLS = [text.strip() for text in OPERATIONS + MORE if text.strip()]
NUMBERS = ["0", "1", "2", "3", "-1", "0.5", "2.0", "True", "300", "-1e9", "1e39", "float('-inf')"]
BAD_ARGUMENTS = [
    *NUMBERS[:-3],
    *["None", "False", "'x'", "()", "[1]", "(1, 2)", "(0, 1.0)", "[[0]]", "range(2)", "-9", "..."],
    *["torch.int32", "torch.half", "float", "'cpu'", "torch.channels_last", "torch.tensor(1)"],
    *["a", "b", "m", "v", "t", "g", "s", "[a]", "a.shape"],
]
KEYWORDS = """dim axis keepdim keepdims dtype device size shape dims other input out alpha inplace
    memory_format requires_grad bias weight padding stride p value min reduction target"""


def spoil_argument(rng, statement):
    """Replace, add, name or drop one argument of a call."""
    tree = ast.parse(statement)
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    if not calls:
        return statement
    call, bad = rng.choice(calls), ast.parse(rng.choice(BAD_ARGUMENTS), mode="eval").body
    keyword = rng.choice([name for name in KEYWORDS.split() if f"{name}=" not in statement])
    change = rng.choice(["replace"] * 4 + ["add", "add by name", "name", "name", "drop"])
    if change == "replace" and call.keywords and rng.random() < 0.5:
        rng.choice(call.keywords).value = bad
    elif change == "add by name":
        call.keywords.append(ast.keyword(keyword, bad))
    elif change == "add" or not call.args or isinstance(call.args[-1], ast.Starred):
        call.args.append(bad)
    elif change == "replace":
        call.args[rng.randrange(len(call.args))] = bad
    elif change == "name":
        call.keywords.append(ast.keyword(keyword, call.args.pop()))
    else:
        call.args.pop()
    return ast.unparse(tree)


def random_call(rng):
    def size():
        return rng.choice([1, 2, 2, 3, 4])

    shape = [size() for _ in range(rng.choice([0, 1, 2, 2, 3, 3, 4]))]
    if shape and rng.random() < 0.03:
        shape[rng.randrange(len(shape))] = 0

    def broadcasting():
        sizes = [rng.choice([n] * 12 + [1, 1, 1, 5]) for n in shape]
        return sizes[rng.choice([0, 0, rng.randint(0, len(shape))]) :]

    dtype = rng.choice([*DTYPES, "int32", "bfloat16"])
    rows, width, images = size(), (shape or [2])[-1], [size(), size(), size() + 1, size() + 1]
    formats = ["contiguous_format", "channels_last"]
    made = {
        "a": tensor(rng, shape, dtype),
        "b": tensor(rng, broadcasting(), rng.choice([dtype, dtype, *DTYPES[5:]])),
        "c": tensor(rng, shape, dtype),
        "m": tensor(rng, broadcasting(), "bool"),
        "w": tensor(rng, [*broadcasting()[:-2], *shape[-1:], size()], dtype),
        "i": f"torch.randint({size()}, {[size() for _ in range(rng.randint(1, 2))]})",
        "v": tensor(rng, [rng.choice([width, width, rows])], dtype),
        "s": tensor(rng, [rows, width], dtype),
        "t": f"torch.tensor({[rng.choice([0, 0, 0, 1, 1, 2, -1]) for _ in range(rows)]})",
        "g": f"{tensor(rng, images, dtype)}.contiguous(memory_format=torch.{rng.choice(formats)})",
    }
    if rng.random() < 0.3:
        made["g"] = tensor(rng, images, dtype)
    for name in "abcwvsg" if "float" in dtype and rng.random() < 0.2 else "":
        if "float" in made[name]:
            made[name] += rng.choice(["", ".requires_grad_()", ".requires_grad_()[...].clone()"])
    last = rng.choice(CALLS).format(
        d=rng.randint(-len(shape) - (rng.random() < 0.05), max(len(shape) - 1, 0)),
        n=rng.randint(1, 4),
        x=f"({rng.choice(NUMBERS)})",
        r=repr(rng.choice(["mean", "sum", "none"])),
        flag=rng.random() < 0.5,
    )
    if rng.random() < 0.5:
        last = spoil_argument(rng, last)
    if isinstance(ast.parse(last).body[0], ast.Expr):
        last = f"y = {last}"
    used = re.findall(r"\w+", last)
    return "".join(f"{name} = {text}\n" for name, text in made.items() if name in used) + last
