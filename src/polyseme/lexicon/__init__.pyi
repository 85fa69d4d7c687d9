from .annotated import Target as Target
from .annotated import read_all_words as read_all_words
from .annotated import read_keys as read_keys
from .annotated import score_keys as score_keys
from .annotated import write_keys as write_keys
from .glosses import closest_glosses as closest_glosses
from .labelling import WordNetLabeller as WordNetLabeller
from .wordnet import WordNet as WordNet
