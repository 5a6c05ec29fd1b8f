"""Random programs of classes, decorators, containers and aliases, with code that is not followed.

`mystery(x)` changes all that `x` leads to. `keep(x)` returns it, and `later()` changes it then.
"""
# A choice of the grammar cannot be wrapped.
# ruff: noqa: E501

import re
from textwrap import indent

START = """\
from dataclasses import field
n, k = 2, 3
x = torch.arange(12.0).view(3, 4)
y = x
p = [2, -1]
q = p
d = {"n": 2, "p": p}
"""
# Each <name> is replaced by a random choice from GRAMMAR[name]. A "|" starts a new line.
GRAMMAR = {
    "int": """n; k; 1; 2; 4; -1; p[0]; q[-1]; len(q); d["n"]; d.get("k", 3); c.n; c.half; x.ndim
        y.size(-1); (<int> + <int>); (<int> // <int>); <int> % 3; -<int> ** 2; max(<int>, 1)
        (<int> if <test> else <int>); (<test> and <int> or <int>); f(<int>); int(<float>); abs(<int>)
        sum(i for i in <ints>); math.prod(<ints>); min(<ints>); c.twice(<int>); p.index(2); f()
        math.ceil(<float>); math.floor(<float>); model.n; Config.n; p.pop(); d.pop("k", 1)""",
    "float": """0.5; 2.; 1e-5; <int> / <int>; <int> ** -0.5; math.sqrt(<int>); math.log(<int>)
        float(<int>); <float> * <int>; <float> // 0.1; <float> % -2; math.exp(1); -<float>; 1e16""",
    "test": """True; False; <int> < <int>; <int> <= <int> < <int>; not <int> == <int>; p is q; bool(d)
        <int> in <ints>; "k" not in d; <ints> == <ints>; x.is_contiguous(); model.training; not p
        x.sum() > 0; <test> and not <test>; not <test> or <test>; isinstance(<any>, <type>)
        hasattr(c, "half"); <any> is None; x.dtype == torch.float32; x.device == "cpu"; mystery()
        <float> > 1; <any> == <any>; torch.cuda.is_available(); not <int> in <ints> and <test>""",
    "type": "int; (list, float); tuple; dict; str; torch.Tensor; nn.Module; nn.Linear; Config; Net",
    "ints": """p; q; d["p"]; x.shape; (<int>, <int>); [<int>, -1]; p[::-1]; p.copy(); p + q; p * 2
        x.shape[:-1] + (<int>,); (<int>,) + y.shape; [*<ints>, 1]; range(<int> % 5); list(<lazy>)
        tuple(<ints>); [i + n for i in <ints> if i != <int>]; x.stride(); torch.arange(3).tolist()""",
    "lazy": """(i * n for i in <ints>); map(f, <ints>); reversed(<ints>); d.values(); d.keys(); it
        zip(<ints>, <lazy>); enumerate(<ints>); d.items(); <ints>""",
    "tensor": """x; y; x; torch.ones(<int> % 5, 4); <tensor>.t(); <tensor>.reshape(<ints>); x[<int>]
        <tensor>.view(*<ints>); <tensor>[:, :<int>]; (<tensor> * <float>); (<tensor> + <tensor>)
        model(<tensor>); model(x=<tensor>); <tensor>.contiguous(); <tensor>.half(); model.table
        model.first.weight; <tensor>.chunk(2)[0]; <tensor>.detach(); torch.cat([<tensor>, x])
        keep(<tensor>); <tensor>.swapaxes(0, -1); <tensor>.type(torch.float32); model.gain.data
        x[torch.arange(<int> % 5)]; model.layers[<int>](<tensor>); model.scaled(<tensor>); x.data""",
    "any": """<int>; <ints>; <tensor>; <float>; p; d; c; model; f; None; "a"; it; [x, (p,)]; (<test>)
        {"a": <any>, **d}; {i: p for i in <ints>}; f"{n}-{p} {k=}" 'b'; str(<int>) + "\\n"
        (lambda: p.append(1)); (lambda: y); p.pop; {1, 2}; model.eval; x.t_""",
    "simple": """n = <int>; k = <int>; n += <int>; x = <tensor>; y = <tensor>; z = <tensor>; z = <any>
        p = list(<ints>); q = <ints>; q = p; p.append(<int>); q += <ints>; p[0] = <int>; p[-1] *= 2
        p.extend(tuple(<lazy>)); p.insert(<int>, 1); q.reverse(); p.sort(); p[:1] = []; del p[0]; del d["n"]
        d["k"] = <int>; d["p"].append(1); d.update({"n": <int>}); d = d.copy(); d.clear(); pass
        n, k = <ints>; n, *p = <lazy>; (n, k), z = <ints>, <any>; n = k = <int>; it = <lazy>; z = list(it)
        print(<int>, <ints>, <float>); print(<any>); assert <test>, "no"; c.n = <int>; c.n += 1
        c = Config(<fields>); model = Net(c); model.eval(); model.train(<test>); model.half()
        model = Net(c).to("cpu"); model.to(torch.float64); model.n = <any>; model.gain = <tensor>
        model.table = <any>; model.first = <any>; model.first.bias = None; model.float(); model.cpu()
        model.first.weight = model.layers[0].weight; model.layers.append(nn.Tanh()); model.double()
        z = [w.shape for w in model.parameters()]; model.apply(lambda m: p.append(1)); model.bfloat16()
        x += <tensor>; y[0] = <int>; x[1:] = x[:-1]; z = <tensor>.mul_(2); x.t_(); y.unsqueeze_(0)
        x.requires_grad_(); x.requires_grad = True; x.data = torch.ones(2); y.numpy().fill(1); z()
        mystery(<any>); z = keep(<any>); later(); later(); z.t_(); z[0] = 1; z.append(1); z += [1]
        torch.add(x, 1, out=y); F.relu(y, True); setattr(c, "n", 4); Config.n = 4; z = (n := 4)
        z = [n := i for i in p]; n = getattr(c, "half", 3); z = x[slice(<int>, None)]; z = F.silu(x, True)
        n: int = <int>; f(<arguments>); z = f(<arguments>); <tensor>.sum().backward(); del n
        torch.manual_seed(0); import torch.nn as nn; x = model(x); y = model(x); z = model(y)""",
    "statement": """<simple>; <simple>; <simple>; <simple>; <simple>; <simple>; <simple>; <function>
        if <test>:<block>; if <test>:<block>|elif <test>:<block>|else:<block>; <config>; <net>
        for i in tuple(<lazy>):<block>; for n in range(3):<loop>|else:<block>; with <mode>:<block>
        j = 0|while j < 3:|  j += 1|  if <test>: break; if __name__ == "__main__":<block>
        try:<block>|except Exception:<block>; for k in it:|  break; from types import SimpleNamespace|c = SimpleNamespace(n=2)""",
    "loop": "<block>; |    if <test>: continue<block>; |    if <test>: break<block>",
    "mode": "torch.no_grad(); torch.no_grad(); torch.inference_mode(); torch.enable_grad()",
    "arguments": "; <int>; <int>, <int>; a=<int>; b=<int>; *<ints>; 1, a=2; **{'a': 1}; <any>",
    "function": """<decorator>def f(<parameters>):|    <local>|    <exit>|    return a
        f = lambda <parameters>: a + n""",
    "parameters": "a=1; a=1, b=k; a=n, *more; a=1, *, b=p; a=1, **named; a, b=2",
    "local": """pass; a += n; if len(p) < 9: p.append(a); n = n + a; a = a * k; d["n"] = a; x.add_(1); mystery(q)
        global k|    k = a; k = a; y.unsqueeze_(0); a = [a for a in p][0]""",
    "exit": "pass; if a == 2: return k; if mystery(): return 5; for i in p:|        if i < 0: return i",
    "decorator": """; ; ; @torch.no_grad()|; @keep|; @torch.inference_mode()|; @torch.no_grad|
        def twice(g):|    return lambda *a, **b: 2 * g(*a, **b)|@twice|""",
    "fields": "; ; ; n=4; 4; 4, 8; width=<int>; depth=1; 1, 2, 3, 4",
    "config": """<dataclass>class Config:|    n: int = 2|    width: int = 4<member><member><methods>
        class Base:|    n = 4|    def __init__(self, n=2, width=4):|        self.width = width<member><methods>|class Config(Base):|    def __init__(self, *a, **b):|        super().__init__(*a, **b)|        self.half = 1<member>""",
    "dataclass": "@dataclass|; @dataclass|; @dataclass|; @dataclass()|; @dataclass(frozen=True)|",
    "methods": """|    def twice(self, a): return a * self.n
        |    @staticmethod|    def twice(a): return a * n
        |    @classmethod|    def twice(cls, a): return a * cls.n""",
    "member": """; |    half: int = 1; |    half: int = field(default_factory=f); |    half = n // 2; |    sizes: list = p; |    def __len__(self): return 0
        |    def __post_init__(self):|        self.half = self.width // self.n
        |    def __post_init__(self):|        self.half = self.width // self.n
        |    @property|    def half(self): return self.n // 2; |    def __getattr__(self, name): return 4
        |    def __setattr__(self, name, value): object.__setattr__(self, name, 4)
        |    def __call__(self): return self.n; |    def __eq__(self, other): return True""",
    "net": "class Net(nn.Module):|    def __init__(self, c):<init><setup><setup><forward><scaled>",
    "init": """|        <super>|        self.n = c.n|        self.first = nn.Linear(c.width, 4)|        self.gain = nn.Parameter(torch.ones(4))|        self.register_buffer("table", torch.ones(4, 4).tril())|        self.layers = nn.ModuleList(<layer> for _ in range(2))""",
    "super": "super().__init__(); " * 30 + "super(Net, self).__init__(); pass",
    "layer": """nn.Linear(4, 4); nn.Linear(4, 4); nn.Linear(4, 4, bias=False); nn.LayerNorm(4)
        nn.Sequential(nn.Linear(4, 4), nn.Dropout(0.5)); nn.Dropout(0.5); nn.PReLU()
        nn.ReLU(inplace=True)""",
    "setup": """; ; |        self.extra = torch.ones(4); |        self.p = p; |        self.first = <layer>
        |        self.register_buffer("n", None); |        self.table = self.table.t()""",
    "forward": """|    <wrapper>def forward(self, x):|        <inside>|        for layer in self.layers:|            x = layer(x)|        return <result>""",
    "wrapper": "; ; @torch.no_grad()|    ; @torch.inference_mode()|    ",
    "inside": """x = self.first(x); x = self.first(x); x = x * self.gain; x += 1; self.n += 1; pass
        x = x @ self.table; a, b = self.first(x).chunk(2, -1)|        a *= 2; x = keep(x)
        if self.training: x = x[:1]; self.table[0] = self.gain; x = x + self.extra""",
    "result": "x; x; x.t(); x[..., : self.n]",
    "scaled": """|    @staticmethod|    def scaled(x, by=2): return x * by
        |    def scaled(self, x): return self(x) * self.gain
        |    def scaled(self, x): return x|    def train(self, mode=True): self.n = 1""",
}
CHOICES = {
    name: [text.lstrip(" ") for text in re.split(r"; |\n {8}", rule)]
    for name, rule in GRAMMAR.items()
}


# The choices that mostly end what can be followed. A script takes them at a rate of its own.
DISRUPTIVE = re.compile(
    r"mystery|keep|later|attr__|__eq__|def train|PReLU|global|:=|del |try:|\.t_|unsqueeze_|sort|clear"
    r"|swapaxes|\.type|numpy|backward|out=|\.data =|Config.n =|sum\(\) >|sizes:|buffer..n|depth"
    r"|3, 4$|\{1, 2\}|p\[:1\] =|frozen"
)


def expand(rng, rate, name, depth=0):
    if name == "block":
        kind = "statement" if depth < 2 else "simple"
        return "\n" + indent(
            "\n".join(expand(rng, rate, kind, depth + 1) for _ in range(2)), "    "
        )
    options = CHOICES[name]
    if rng.random() > rate:
        options = [text for text in options if not DISRUPTIVE.search(text)]
    if depth > 2:
        options = [text for text in options if "<" not in text] or options
    text = rng.choice(options).replace("|", "\n")
    return re.sub(r"<(\w+)>", lambda found: expand(rng, rate, found[1], depth + 1), text)


def random_script(rng):
    rate = rng.choice([0, 0.5, 1])
    setup = [expand(rng, rate / 4, name) for name in ("function", "config", "net")]
    objects = ["c = Config()", "model = Net(c)", "it = map(abs, p)", "z = [0]"]
    rest = [expand(rng, rate, "statement") for _ in range(rng.randint(4, 12))]
    return START + "\n".join(setup + objects + rest)
