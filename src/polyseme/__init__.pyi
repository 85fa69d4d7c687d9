from .errors import InputError as InputError
from .errors import PolysemeError as PolysemeError
from .errors import PolysemeWarning as PolysemeWarning
from .errors import SettingError as SettingError
from .errors import StoreError as StoreError
from .loading import load as load
from .vocabulary import Vocabulary as Vocabulary
