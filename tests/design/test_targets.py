"""What can be named, and what is refused."""

from support.product import whichtests
from support.projects import WEB

ACCOUNTS = """
    from flask import Flask

    app = Flask(__name__)

    def reset_password(name: str) -> str:
        return name.upper()

    def rename(name: str) -> str:
        return name.lower()

    @app.post("/passwords/reset")
    def start():
        return "sent", 202
"""


def symbols(found):
    return {case["symbol"] for case in found["cases"]}


def test_files_functions_folders_and_features(shop, design):
    shop.write({"shop/accounts.py": ACCOUNTS, "examples/demo.py": "def show(a: int):\n    return a + 1\n"})
    feature = design(shop, "password reset")
    assert {one["symbol"]: one["by"] for one in feature["matches"]} == {"reset_password": "symbol", "start": "route"}
    assert symbols(feature) == {"reset_password", "start"}
    assert symbols(design(shop, "pricing", "shop/accounts.py::rename")) == {"price", "rename"}
    assert symbols(design(shop.path / "shop", "pricing.py")) == {"price"}
    assert design(shop, ".")["files"] == ["shop/accounts.py", "shop/pricing.py"]
    assert symbols(design(shop, "examples")) == {"show"}


def test_a_function_that_is_exported_through_a_constant_goes_by_that_name(repo, design):
    clamp = """
        function clampImpl(api: Store, n: number) { return n > 9 ? api.getState() : n }
        export const clamp = clampImpl as unknown as Clamp
        function twiceImpl(n: number) { return 2 * n }
        export const twice = twiceImpl
        export function other(n: number) { return n + 1 }
    """
    repo.commit("First", WEB | {"src/clamp.ts": clamp})
    assert symbols(design(repo, "src/clamp.ts")) == {"clampImpl", "twiceImpl", "other"}
    assert "Complexity: simple" in whichtests(repo, "design", "src/clamp.ts::clamp").out
    assert "import { twice } from './clamp'" in whichtests(repo, "generate", "twice", "--code").out


def test_bad_names_are_refused_with_the_nearest(shop):
    files = {"tests/test_a.py": "def test_a():\n    assert 1\n", "shop/broken.py": "def f(:\n", "docs/a.md": "A\n"}
    shop.write(files)
    for name, cause in {
        "pricng": "the nearest are pricing",
        "shop/pricng.py": "the nearest are shop/pricing.py",
        "shop/pricing.py::prize": "the nearest are price",
        "tests/test_a.py": "is a test file",
        "shop/broken.py": "cannot read shop/broken.py",
        "shop/__init__.py": "has no function to test",
        "docs": "holds no Python",
        " ": "a name is empty",
    }.items():
        result = whichtests(shop, "design", name)
        assert (result.status, result.out) == (2, ""), name
        assert cause in result.err


def test_a_large_folder_is_cut_off_by_risk_unless_all_is_asked_for(shop, design):
    shop.write({f"shop/part{n}.py": f"def step{n}(a: int):\n    return a + {n}\n" for n in range(24)})
    shop.write({"shop/zone.py": "def check_password(text: str):\n    return len(text) > 7\n"})
    quick, thorough = design(shop, "shop"), design(shop, "shop", "--all")
    assert quick["unexamined"] == 26 - quick["functions"] > 0
    assert "check_password" in symbols(quick)
    assert (thorough["functions"], thorough["unexamined"]) == (26, 0)
