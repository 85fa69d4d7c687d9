"""Find an encoder's ONNX graph and tokenizer, in a folder or on the Hugging Face Hub."""

from pathlib import Path

from polyseme.errors import InputError, require

GRAPHS = ("onnx/model.onnx", "model.onnx")
TOKENIZER = "tokenizer.json"


def find_encoder(name: str) -> tuple[Path, Path]:
    """Return the paths of the graph and of the tokenizer that `name` stands for."""
    path = Path(name).expanduser()
    if path.exists():
        return _in_folder(path)
    parts = name.split("/")
    if path.is_absolute() or parts[0] in {".", "..", "~"}:
        raise InputError(f"The encoder folder {name} does not exist.")
    repository = "/".join(parts[:2])
    graphs = ["/".join(parts[2:])] if len(parts) > 2 else list(GRAPHS)
    return _download(repository, graphs), _download(repository, [TOKENIZER])


def _in_folder(path: Path) -> tuple[Path, Path]:
    if path.is_file():
        graphs, folders = [path], [path.parent, path.parent.parent]
    else:
        graphs, folders = [path / graph for graph in GRAPHS], [path]
    graph = next((file for file in graphs if file.is_file()), None)
    tokenizer = next((f / TOKENIZER for f in folders if (f / TOKENIZER).is_file()), None)
    if graph is None or tokenizer is None:
        raise InputError(f"{path} is not an encoder: it needs {GRAPHS[0]} and {TOKENIZER}.")
    return graph, tokenizer


def _download(repository: str, candidates: list[str]) -> Path:
    """Fetch the first of `candidates` that the repository holds; a cached copy needs no network."""
    hub = require("huggingface_hub", "encoder")
    cause: Exception | None = None
    for offline in (True, False):
        for file in candidates:
            try:
                return Path(hub.hf_hub_download(repository, file, local_files_only=offline))
            except (OSError, ValueError, hub.errors.EntryNotFoundError) as error:
                cause = error
    raise InputError(
        f"{repository} is not a folder, and its {candidates[0]} could not be downloaded from "
        f"Hugging Face ({type(cause).__name__}). An encoder needs an ONNX export, as "
        "Xenova/all-MiniLM-L6-v2 has."
    ) from cause
