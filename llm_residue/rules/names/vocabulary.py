"""The keywords and builtins that a draft may name without a source."""

import builtins
import keyword

_KEYWORDS = """
    self cls args kwargs
    function const let var new this null undefined true false void typeof instanceof export default
    extends implements interface enum switch catch throw throws do of static public private
    protected readonly declare namespace delete abstract keyof satisfies never unknown constructor
    string number boolean bigint symbol
    fn func struct impl trait mut pub mod use loop unsafe package defer go chan nil final
    char double long short byte then fi esac done echo sudo cd
    SELECT INSERT UPDATE DELETE FROM WHERE JOIN NULL GET POST PUT PATCH HEAD OPTIONS
    __init__ __main__ __file__ __all__ __call__ __enter__ __exit__ __iter__ __len__
"""
_JAVASCRIPT_GLOBALS = """
    fetch require setTimeout setInterval clearTimeout clearInterval parseInt parseFloat isNaN
    encodeURIComponent decodeURIComponent structuredClone NaN Infinity Error Function Boolean
    RegExp Map Set WeakMap Symbol BigInt URL URLSearchParams Headers Request Response FormData Blob
    AbortController WebSocket Record Partial Pick Omit Vec Option Result Some Ok Err
"""
_JAVASCRIPT_MEMBERS = """
    length push shift slice splice concat includes indexOf forEach reduce some every trim toString
    startsWith endsWith toLowerCase toUpperCase entries has
"""
# Whatever follows one of these and a dot is the language's own too.
_NAMESPACES = """
    os sys re math datetime pathlib asyncio typing subprocess itertools functools collections
    dataclasses json logging
    console window document navigator globalThis process localStorage sessionStorage
    JSON Math Object Array Promise Date Number String Reflect Intl std System
"""
_STANDARD_MODULES = "node fs path os http https url util crypto events stream std System java"

# Any model knows these as well as it knows the standard library.
_WELL_KNOWN = """
    numpy pandas matplotlib scipy sklearn torch tensorflow keras jax polars pyarrow xarray seaborn
    plotly PIL cv2 sympy networkx numba dask requests httpx aiohttp yaml pytest pydantic sqlalchemy
    flask django fastapi click typer rich tqdm dotenv boto3 typing_extensions IPython
    react react-dom vue express lodash axios zod
"""

WELL_KNOWN = frozenset(_WELL_KNOWN.split())
USUAL_ALIASES = {"np": "numpy", "pd": "pandas", "plt": "matplotlib", "sns": "seaborn"}
NAMESPACES = frozenset(_NAMESPACES.split())
BUILTINS = frozenset((*keyword.kwlist, *keyword.softkwlist, *dir(builtins), *dir(type))).union(
    _KEYWORDS.split(), _JAVASCRIPT_GLOBALS.split(), NAMESPACES
)
# These count as builtins only after a dot: `items.append`, but not a function `append`.
MEMBERS = frozenset((*dir(str), *dir(list), *dir(dict), *dir(set), *_JAVASCRIPT_MEMBERS.split()))
STANDARD_MODULES = frozenset(_STANDARD_MODULES.split())
