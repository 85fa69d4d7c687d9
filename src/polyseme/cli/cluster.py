"""polyseme cluster"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from polyseme.cli.documents import EncoderFlag, VectorsFlag
from polyseme.cli.inputs import DEFAULT_TEXT, Inputs, TextFlags, as_sources
from polyseme.cli.output import JsonFlag, show_facts, show_json, show_rows
from polyseme.errors import SettingError

if TYPE_CHECKING:
    from polyseme.documents.clustering import Clustering


def cluster(
    inputs: Inputs,
    /,
    *,
    output: Annotated[str | None, Parameter(name=["--output", "-o"])] = None,
    k: Annotated[int | None, Parameter(name="-k")] = None,
    map_file: Annotated[str | None, Parameter(name="--map")] = None,
    label_column: str | None = None,
    vectors: VectorsFlag = None,
    encoder: EncoderFlag = None,
    seed: int = 1,
    text: TextFlags = DEFAULT_TEXT,
    as_json: JsonFlag = False,
) -> None:
    """Group documents by topic, and show each group's keywords and most typical documents.

    Parameters
    ----------
    output
        A table to write, with a row for each document in input order: document, cluster.
    k
        The number of clusters. By default it is chosen, from 2 to 30.
    map_file
        A map of the documents to write: .png, .svg, .pdf or .html.
    label_column
        Known classes to score the clusters against. By default, a column named label, class,
        category, topic or genre, or else the names of the folders.
    seed
        The same seed gives the same clusters.
    """
    from polyseme.documents import clustering
    from polyseme.text.tables import check_table_output, write_table

    clustering.check_settings(k, seed)
    read = [*inputs, *filter(None, [vectors])]
    if output:
        check_table_output(output, read)
    if map_file:
        from polyseme.plots.documents import cluster_map
        from polyseme.plots.figure import check_plot_output

        check_plot_output(map_file, read)
        if map_file == output:
            raise SettingError("The table and the map need different files.")
    found = clustering.cluster(
        as_sources(inputs),
        vectors,
        k,
        encoder=encoder,
        labels=label_column,
        seed=seed,
        **vars(text),
    )
    if output:
        write_table(found.table(), output)
    if map_file:
        cluster_map(found, seed=seed).save(map_file)
    _show(found, as_json)


def _show(found: Clustering, as_json: bool) -> None:
    facts: dict[str, object] = {"documents": len(found.labels), "k": len(found.clusters)}
    score = found.agreement
    if as_json:
        scores = (
            {"nmi": score.nmi, "ari": score.ari, "scored_against": score.source} if score else {}
        )
        details = {"empty": found.empty, "clusters": found.clusters, "k_scores": found.k_scores}
        return show_json(facts | scores | details)
    show_rows({"cluster": c.number, "size": c.size, "keywords": c.keywords} for c in found.clusters)
    print()
    show_rows(
        {"cluster": group.number, "most typical": match.document, "opening": match.opening}
        for group in found.clusters
        for match in group.typical
    )
    print()
    if found.k_scores:
        facts["k"] = f"{len(found.clusters)}, chosen from 2 to {max(found.k_scores)}"
    if found.empty:
        facts["empty"] = len(found.empty)
    if score:
        against = f"{score.source} ({score.classes:,} classes)"
        facts |= {"scored against": against, "NMI": score.nmi, "ARI": score.ari}
    return show_facts(facts)
