"""The transformers side of `go run ./bench/generate`, which gives it a job as JSON and reads one line of JSON."""

import json
import sys
import time
from typing import Any

import torch
import transformers as hf


def main() -> None:
    job = json.loads(sys.argv[1])
    hf.logging.set_verbosity_error()
    hf.logging.disable_progress_bar()
    torch.set_num_threads(job["threads"])
    tokenizer: Any = hf.AutoTokenizer.from_pretrained(job["model"])
    model: Any = hf.AutoModelForCausalLM.from_pretrained(job["model"], dtype=getattr(torch, job["dtype"]))

    def draw(prompt: str, tokens: int) -> None:
        inputs = tokenizer(prompt, return_tensors="pt")
        with torch.inference_mode():
            drawn = model.generate(
                **inputs,
                do_sample=True,
                temperature=job["temperature"],
                top_k=0,
                num_return_sequences=job["samples"],
                min_new_tokens=tokens,
                max_new_tokens=tokens,
            )[:, inputs["input_ids"].shape[1] :]
        tokenizer.batch_decode(drawn)

    draw("Warm up", 2)
    start = time.perf_counter()
    draw(job["prompt"], job["tokens"])
    print(json.dumps({"seconds": time.perf_counter() - start}))


if __name__ == "__main__":
    main()
