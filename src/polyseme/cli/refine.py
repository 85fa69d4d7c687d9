"""polyseme refine"""

from typing import Annotated

from cyclopts import Parameter

from polyseme.cli.output import JsonFlag, show_facts
from polyseme.storage.stores import check_store_output


def refine(
    vectors: str,
    /,
    *,
    output: Annotated[str, Parameter(name=["--output", "-o"])],
    antonyms: str | None = None,
    synonyms: str | None = None,
    wordnet: bool = False,
    wordnet_folder: str | None = None,
    download: bool = False,
    exclude: str | None = None,
    strength: float = 1.0,
    encoding: str | None = None,
    as_json: JsonFlag = False,
) -> None:
    """Push antonyms apart and pull synonyms together, while keeping neighbourhoods.

    Parameters
    ----------
    vectors
        Saved vectors, or a word2vec, GloVe or fastText file.
    output
        The folder to write.
    antonyms
        A file with two opposite words a row.
    synonyms
        A file with two words of the same meaning a row.
    wordnet
        Use WordNet's antonyms, synonyms and hypernyms. Your own pairs overrule them.
    wordnet_folder
        Where WordNet is, if not in NLTK's data. Implies --wordnet.
    download
        Fetch WordNet into NLTK's data if it is missing. Implies --wordnet.
    exclude
        A file of pairs never to use, such as those of a test.
    strength
        How hard pairs pull and push, against each word's hold on its old place.
    encoding
        The encoding of the files of pairs, if it is not UTF-8.
    """
    from polyseme.lexicon import refinement
    from polyseme.lexicon.wordnet import WordNet

    refinement.check_strength(strength)
    check_store_output(output, "vectors", filter(None, [vectors, antonyms, synonyms, exclude]))
    wanted = wordnet or wordnet_folder or download
    refined = refinement.refine(
        vectors,
        antonyms=antonyms or (),
        synonyms=synonyms or (),
        wordnet=WordNet(wordnet_folder, download=download) if wanted else None,
        exclude=exclude or (),
        strength=strength,
        encoding=encoding,
    )
    refined.save(output)
    show_facts({"vectors": output, **refined.provenance["refined"]}, as_json)
