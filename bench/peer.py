"""The other side of `go run ./bench`, which starts it with a model's name and a number of threads.

It prints its versions, then answers each request on standard input with one line of JSON.
"""

import json
import logging
import platform
import queue
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

import nncf
import numpy as np
import onnx
import onnxruntime as ort
import openvino as ov
import torch
import transformers as hf
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from tokenizers import Tokenizer
from torch.nn import functional

BASE, THREADS = sys.argv[1], int(sys.argv[2])
ONNX_EXPORT = "Xenova/all-MiniLM-L6-v2"
WIDTH, HEADS = 384, 12
BATCH_SIZES = (4, 1, 2, 8, 16)

QWEN3 = {"vocab_size": 151936, "hidden_size": 1024, "intermediate_size": 3072, "max_position_embeddings": 40960}
QWEN3 |= {"num_attention_heads": 16, "num_key_value_heads": 8, "head_dim": 128}
CHAT_TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
CHAT = "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"


class Text(TypedDict):
    first: str
    second: str
    right: bool
    group: int


class Batch(NamedTuple):
    texts: list[Text]
    inputs: dict[str, Any]


# A way of doing a task takes the texts of one call, and returns the batches that it made of them.
Way = Callable[[list[Text]], list[Batch]]


@cache
def tokenizer() -> Any:
    loaded = Tokenizer.from_file(hf_hub_download(BASE, "tokenizer.json"))
    loaded.no_padding()
    loaded.no_truncation()
    return loaded


def sorted_batches(texts: list[Text], size: int) -> list[Batch]:
    encodings = tokenizer().encode_batch_fast([(text["first"], text["second"]) for text in texts])
    order = sorted(range(len(texts)), key=lambda i: -len(encodings[i]))
    batches = []
    for start in range(0, len(order), size):
        chosen = order[start : start + size]
        some = [encodings[i] for i in chosen]
        for encoding in some:
            encoding.pad(len(some[0]))
        inputs = {
            "input_ids": np.array([e.ids for e in some], dtype=np.int64),
            "token_type_ids": np.array([e.type_ids for e in some], dtype=np.int64),
            "attention_mask": np.array([e.attention_mask for e in some], dtype=np.int64),
        }
        batches.append(Batch([texts[i] for i in chosen], inputs))
    return batches


class Verifier:
    """The encoder under a head like Assay's. With `pool`, it reads a maximum over the tokens, and otherwise [CLS]."""

    def __init__(self, pool: bool = False, dtype: Any = torch.float32) -> None:
        self.pool = pool
        self.encoder = hf.AutoModel.from_pretrained(
            BASE,
            dtype=dtype,
            attn_implementation="sdpa",
            add_pooling_layer=False,
            hidden_dropout_prob=0.1,
            attention_probs_dropout_prob=0.0,
        ).eval()
        self.head = torch.nn.Sequential(torch.nn.Linear(WIDTH, WIDTH), torch.nn.ReLU(), torch.nn.Linear(WIDTH, 1))
        self.head.to(dtype)
        self.weights = [*self.encoder.parameters(), *self.head.parameters()]
        self.optimiser = torch.optim.AdamW(self.weights, lr=1e-4, weight_decay=0.0, fused=True)

    def logits(self, batch: Batch) -> Any:
        inputs = {name: torch.from_numpy(rows) for name, rows in batch.inputs.items()}
        hidden = self.encoder(**inputs).last_hidden_state
        if self.pool:
            return self.head(hidden.masked_fill(inputs["attention_mask"][..., None] == 0, -torch.inf).amax(1))[:, 0]
        return self.head(hidden[:, 0])[:, 0]

    def score(self, size: int, texts: list[Text]) -> list[Batch]:
        batches = sorted_batches(texts, size)
        with torch.inference_mode():
            for batch in batches:
                self.logits(batch).sigmoid().tolist()
        return batches

    def train(self, halved: bool, size: int, texts: list[Text]) -> list[Batch]:
        """Take one step on all the texts, under cross-entropy plus the pairwise loss."""
        self.encoder.train()
        batches = sorted_batches(texts, size)
        with torch.autocast("cpu", torch.bfloat16, enabled=halved):
            logits = torch.cat([self.logits(batch) for batch in batches]).float()
        labels, groups = torch.tensor([(text["right"], text["group"]) for b in batches for text in b.texts]).T
        pairs = (groups[:, None] == groups) & (labels[:, None] > labels)
        loss = functional.binary_cross_entropy_with_logits(logits, labels.float())
        (loss - functional.logsigmoid(logits[:, None] - logits)[pairs].mean()).backward()
        torch.nn.utils.clip_grad_norm_(self.weights, 1.0, foreach=True)
        self.optimiser.step()
        self.optimiser.zero_grad()
        return batches


def make_reward_model(folder: str, layers: int) -> None:
    words = hf.AutoTokenizer.from_pretrained(CHAT_TOKENIZER, chat_template=CHAT, pad_token="<|endoftext|>")
    words.model_max_length = QWEN3["max_position_embeddings"]
    words.save_pretrained(folder)
    settings: dict[str, Any] = QWEN3 | {"num_hidden_layers": layers, "num_labels": 1}
    config = hf.Qwen3Config(**settings, pad_token_id=words.pad_token_id, tie_word_embeddings=True)
    hf.AutoModelForSequenceClassification.from_config(config, dtype=torch.bfloat16).save_pretrained(folder)


@cache
def reward_model(folder: str, dtype: Any, layers: int | None) -> tuple[Any, Any]:
    cut = {"num_hidden_layers": layers, "layer_types": ["full_attention"] * layers} if layers else {}
    model = hf.AutoModelForSequenceClassification.from_pretrained(folder, dtype=dtype, use_cache=False, **cut)
    return model.eval(), hf.AutoTokenizer.from_pretrained(folder)


def score_chats(folder: str, dtype: Any, layers: int | None, size: int, texts: list[Text]) -> list[Batch]:
    model, words = reward_model(folder, dtype, layers)
    chats = [[{"role": "user", "content": t["first"]}, {"role": "assistant", "content": t["second"]}] for t in texts]
    rows = sorted(words.apply_chat_template(chats)["input_ids"], key=len)
    batches = []
    with torch.inference_mode():
        for start in range(0, len(rows), size):
            inputs = words.pad({"input_ids": rows[start : start + size]}, return_tensors="pt")
            model(**inputs).logits.tolist()
            batches.append(Batch([], {"attention_mask": inputs["attention_mask"].numpy()}))
    return batches


def reward_ways(folder: str, layers: int | None = None) -> dict[str, Way]:
    return {
        f"transformers in {name}, batches of {size}": partial(score_chats, folder, getattr(torch, name), layers, size)
        for name in ("float32", "bfloat16")
        for size in BATCH_SIZES
    }


def one_by_one(run: Callable[[dict[str, Any]], object], at_once: int) -> Way:
    """Run one text at a time, so with no padding, on each of so many threads."""
    workers = ThreadPoolExecutor(at_once)

    def way(texts: list[Text]) -> list[Batch]:
        batches = sorted_batches(texts, 1)
        list(workers.map(lambda batch: run(batch.inputs), batches))
        return batches

    return way


def onnx_way(path: str, at_once: int) -> Way:
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_ALL
    options.intra_op_num_threads = THREADS // at_once
    session = ort.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return one_by_one(partial(session.run, None), at_once)


def in_int8(path: str, folder: str) -> str:
    """Quantise the weights of the products now, and their activations at each run."""
    quantised = f"{folder}/int8-{Path(path).name}"
    options = {"DefaultTensorType": onnx.TensorProto.FLOAT}  # shape inference does not see through fused ops
    quantize_dynamic(path, quantised, ["MatMul", "Attention"], weight_type=QuantType.QInt8, extra_options=options)
    return quantised


def onnx_ways(precision: str) -> dict[str, Way]:
    exported = hf_hub_download(ONNX_EXPORT, "onnx/model.onnx")
    with tempfile.TemporaryDirectory() as folder:
        fused = f"{folder}/fused.onnx"
        optimize_model(exported, "bert", num_heads=HEADS, hidden_size=WIDTH).save_model_to_file(fused)
        paths = {"transformer optimiser": fused, "session optimiser": exported}
        if precision == "int8":
            paths = {graph: in_int8(path, folder) for graph, path in paths.items()}
        return {
            f"ONNX Runtime in {precision}, {graph}, {at_once} at a time": onnx_way(path, at_once)
            for graph, path in paths.items()
            for at_once in (THREADS, 1)
        }


def openvino_way(model: Any, precision: str, at_once: int) -> Way:
    settings = {"INFERENCE_PRECISION_HINT": precision, "NUM_STREAMS": at_once, "INFERENCE_NUM_THREADS": THREADS}
    compiled = ov.Core().compile_model(model, "CPU", settings)
    idle: queue.SimpleQueue[Any] = queue.SimpleQueue()
    for _ in range(at_once):
        idle.put(compiled.create_infer_request())

    def run(inputs: dict[str, Any]) -> None:
        request = idle.get()
        request.infer(inputs, share_inputs=True, share_outputs=True)
        idle.put(request)

    return one_by_one(run, at_once)


def openvino_ways(calibration: list[Text] | None = None) -> dict[str, Way]:
    """Without texts to fix the scales of int8's activations on, there is only float32."""
    sources = {
        "ONNX export": ov.Core().read_model(hf_hub_download(ONNX_EXPORT, "onnx/model.onnx")),
        "own conversion": converted_for_openvino(),
    }
    ways: dict[str, Way] = {}
    for source, model in sources.items():
        forms = {f"float32, {source}": (model, "f32")}
        if calibration:
            examples = nncf.Dataset([batch.inputs for batch in sorted_batches(calibration, 1)])
            int8 = nncf.quantize(model, examples, model_type=nncf.ModelType.TRANSFORMER, subset_size=len(calibration))
            forms = {
                f"bfloat16, {source}": (model, "bf16"),
                f"int8, {source}, the rest in float32": (int8, "f32"),
                f"int8, {source}, the rest in bfloat16": (int8, "bf16"),
            }
        for name, form in forms.items():
            ways |= {f"OpenVINO in {name}, {n} at a time": openvino_way(*form, n) for n in (THREADS, 1)}
    return ways


def converted_for_openvino() -> Any:
    """Converting from PyTorch keeps attention as one operation, which the ONNX export takes apart."""
    ids = torch.ones((2, 8), dtype=torch.int64)
    mask = torch.ones_like(ids).tril(6)
    example = {"input_ids": ids, "attention_mask": mask, "token_type_ids": torch.zeros_like(ids)}
    shapes = {name: {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC} for name in example}
    return ov.convert_model(torch.export.export(Verifier().encoder, (), example, dynamic_shapes=shapes))


def pytorch_ways(precision: str, pool: bool = False) -> dict[str, Way]:
    model = Verifier(pool, getattr(torch, precision))
    return {f"PyTorch in {precision}, batches of {size}": partial(model.score, size) for size in BATCH_SIZES}


def ways_of(task: str, first_texts: list[Text]) -> dict[str, Way]:
    """Each way's name starts with its library and its precision, up to the first comma."""
    if task == "train":
        model = Verifier()
        return {
            f"PyTorch in {precision}, sub-batches of {size}": partial(model.train, precision == "bfloat16", size)
            for precision in ("float32", "bfloat16")
            for size in (4, 2, 8, 16)
        }
    if task == "int8":
        return onnx_ways("int8") | openvino_ways(first_texts) | pytorch_ways("bfloat16")
    return onnx_ways("float32") | openvino_ways() | pytorch_ways("float32", pool=task == "candidates")


def measure(way: Way, calls: list[list[Text]]) -> dict[str, float]:
    start = time.perf_counter()
    batches = [batch for texts in calls for batch in way(texts)]
    seconds = time.perf_counter() - start
    masks = [batch.inputs["attention_mask"] for batch in batches]
    tokens = sum(int(mask.sum()) for mask in masks)
    return {"seconds": seconds, "tokens": tokens, "padding": sum(mask.size for mask in masks) - tokens}


def finalists(ways: dict[str, Way], calls: list[list[Text]]) -> list[str]:
    """Return the fastest way of each library and precision. Each is timed twice, in case of a disturbance."""
    next(iter(ways.values()))(calls[0][:16])
    # Without instructions for it, bfloat16 is so slow that a few texts settle the matter.
    trial = {name: min(measure(way, [calls[0][:4]])["seconds"] for _ in range(2)) for name, way in ways.items()}
    hopeful = [name for name in ways if trial[name] < 5 * min(trial.values())]
    seconds = {name: min(measure(ways[name], calls)["seconds"] for _ in range(2)) for name in hopeful}
    best: dict[str, str] = {}
    for name in sorted(seconds, key=seconds.__getitem__):
        best.setdefault(name.partition(",")[0], name)
    return list(best.values())


def main() -> None:
    replies, sys.stdout = sys.stdout, sys.stderr  # what a library prints must not pass for a reply
    logging.getLogger().setLevel(logging.ERROR)
    nncf.disable_logging()
    hf.logging.set_verbosity_error()
    hf.logging.disable_progress_bar()
    torch.set_num_threads(THREADS)
    versions = [f"{module.__name__} {module.__version__}" for module in (torch, hf, ort, ov, nncf)]
    print(json.dumps(", ".join([f"Python {platform.python_version()}", *versions])), file=replies, flush=True)

    ways: dict[str, Way] = {}
    for line in sys.stdin.buffer:
        request = json.loads(line)
        task, calls, folder = request["task"], request["calls"], request.get("folder")
        reply: dict[str, Any] = {}
        if task == "make":
            make_reward_model(folder, request["layers"])
        elif task == "run":
            measure(ways[request["way"]], calls)  # untimed, as on Assay's side; it also compiles for new shapes
            reply = measure(ways[request["way"]], calls)
        else:
            ways = reward_ways(folder) if task == "reward" else ways_of(task, calls[0])
            # A reward model's layers are all alike, and one of them settles the matter in a fraction of the time.
            tried = reward_ways(folder, 1) if task == "reward" else ways
            reply = {"ways": finalists(tried, calls) if request["tune"] else list(ways)[:1]}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
