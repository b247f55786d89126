"""Check that Cohere's own clients, v1 and v2, get from `assay serve` the ranking that `assay score` implies.

pip install -r bench/serve/requirements.txt
go build ./cmd/assay && python bench/serve/cohere_client.py ./assay
"""

import json
import os
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import cohere

QUESTION = "Jo has 16 eggs. She eats 3 and sells 4. How many are left?"
SOLUTIONS = [
    "She has 16 - 3 - 4 = 8 eggs left. The answer is 8.",
    "She has 16 - 3 - 4 = 9 eggs left. The answer is 9.",
    "She has 16 + 3 = 19 eggs. The answer is 19.",
]

Ranking = list[tuple[int, float]]


@contextmanager
def serving(assay: str, token: str) -> Iterator[str]:
    """Run a server on a free loopback port, and yield its URL."""
    command = [assay, "serve", "--addr", "127.0.0.1:0"]
    with subprocess.Popen(
        command, env=os.environ | {"ASSAY_TOKEN": token}, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            line = server.stderr.readline() if server.stderr else ""
            if not line.startswith("listening on http://127.0.0.1:"):
                sys.exit(f"the server did not start: {line}")
            yield line.split()[-1]
        finally:
            server.terminate()


def ranking_of_score(assay: str) -> Ranking:
    record = json.dumps({"question": QUESTION, "samples": SOLUTIONS})
    samples = json.loads(subprocess.check_output([assay, "score", "-"], input=record, text=True))["samples"]
    return sorted(enumerate(sample["score"] for sample in samples), key=lambda pair: -pair[1])


def ranking(reply: Any) -> Ranking:
    return [(result.index, result.relevance_score) for result in reply.results]


def check(name: str, got: object, want: object) -> None:
    if got != want:
        sys.exit(f"{name}: got {got}, want {want}")
    print(f"ok  {name}")


def status_with_wrong_token(url: str) -> object:
    try:
        cohere.ClientV2(api_key="wrong", base_url=url).rerank(model="assay", query=QUESTION, documents=SOLUTIONS)
    except cohere.UnauthorizedError as error:
        return error.status_code
    return 200


def main(assay: str) -> None:
    want, token = ranking_of_score(assay), secrets.token_hex()
    with serving(assay, token) as url:
        v1 = cohere.Client(api_key=token, base_url=url)
        check("v1, strings", ranking(v1.rerank(query=QUESTION, documents=SOLUTIONS)), want)
        objects = [{"text": text} for text in SOLUTIONS]
        reply = v1.rerank(model="assay", query=QUESTION, documents=objects, top_n=2, return_documents=True)
        check("v1, objects and top_n", ranking(reply), want[:2])
        check("v1, documents", [r.document.text for r in reply.results], [SOLUTIONS[i] for i, _ in want[:2]])

        v2 = cohere.ClientV2(api_key=token, base_url=url)
        check("v2", ranking(v2.rerank(model="assay", query=QUESTION, documents=SOLUTIONS)), want)
        check("v2, top_n", ranking(v2.rerank(model="assay", query=QUESTION, documents=SOLUTIONS, top_n=1)), want[:1])
        check("a wrong token", status_with_wrong_token(url), 401)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
