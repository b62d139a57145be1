PAGE = """
    import {{ useState }} from "react"
    import {{ Basket }} from "../../parts/Basket"

    export default function Shop() {{
      {}
      return (
        <main>
          <h1>Shop</h1>
          {}
        </main>
      )
    }}
"""
CHATBOT = r"""
    [plan]
    conversations = "chats"
    [plan.patterns.chords]
    match = '\bchord_index\b'
    level = "chatbot"
    [plan.patterns.tuning]
    match = 'retune\('
    level = "chatbot"
    input = "What is drop D?"
    [plan.patterns.search]
    match = '\.search\('
    files = ["music/**"]
    level = "integration"
    priority = "HIGH"
    input = "a query with no hits"
    expected = "an empty list"
"""
ROUTES = {
    "api/items.py": """
        router = APIRouter(prefix="/items")

        @router.post("/{item_id}", status_code=201)
        def copy(item_id: int, item: ItemIn):
            return store(item_id, item)
    """,
    "shop/urls.py": 'from . import views\nurlpatterns = [path("cart/<int:pk>/", views.cart)]\n',
    "shop/views.py": "def cart(request, pk):\n    return render(request, pk)\n",
    "web/routes.js": 'router.route("/users/:userId").delete(users.remove)\napi.post("/not-a-route", body)\n',
    "web/vite.config.ts": """
        export default { plugins: [{ configureServer(server) {
          server.middlewares.use("/dev-data", (request, response) => response.end("{}"))
        } }] }
    """,
}


def of_kind(answer, kind):
    return [one for one in answer["proposals"] if one["kind"] == kind]


def test_a_new_public_function_gets_a_contract_test_and_one_that_only_moves_does_not(plan):
    moved = "def halve(n):\n    return n / 2\n"
    before = {"shop/__init__.py": "", "shop/a.py": moved, "shop/c.py": "def negate(n):\n    return -n\n"}
    after = {
        "shop/__init__.py": "from .c import negate\n",
        "shop/a.py": "def double(n: int):\n    return n * 2\n\ndef _triple(n):\n    return n * 3\n",
        "shop/b.py": moved,
    }
    double, negate = of_kind(plan(before, after), "contract")
    given = int(double["input"].removeprefix("double(").removesuffix(")"))
    assert (double["file"], double["line"], double["expected"]) == ("shop/a.py", 1, f"returns {given * 2}")
    assert (negate["file"], negate["input"]) == ("shop/__init__.py", "import `negate` from shop/__init__.py")


def test_a_removed_route_gets_a_request_unless_its_handler_moved(plan):
    moved = 'router = APIRouter()\n\n@router.post("/{item_id}")\ndef copy(item_id):\n    return store(item_id)\n'
    after = {"api/items.py": None, "api/copies.py": moved, "web/routes.js": None, "shop/urls.py": "urlpatterns = []\n"}
    gone = {one["title"]: one["file"] for one in of_kind(plan(ROUTES, after), "removal")}
    assert gone == {
        "no longer answers GET /cart/<int:pk>/": "shop/urls.py",
        "no longer answers DELETE /users/:userId": "web/routes.js",
    }


def test_each_new_route_gets_a_request(plan):
    routes = {one["input"].partition(",")[0]: one for one in of_kind(plan({}, ROUTES), "route")}
    assert routes.keys() == {"POST /items/1", "GET /cart/1/", "DELETE /users/1", "GET /dev-data"}
    assert {one["level"] for one in routes.values()} == {"integration"}
    assert "`ItemIn`" in routes["POST /items/1"]["input"]
    assert [request for request, one in routes.items() if "mounted" in one["input"]] == ["POST /items/1"]
    assert routes["POST /items/1"]["expected"].startswith("status 201")
    assert routes["GET /cart/1/"]["symbol"] == "cart"


def test_state_and_a_newly_rendered_component_stack(plan):
    before = {
        "app/shop/page.tsx": PAGE.format("", ""),
        "parts/Basket.tsx": "export const Basket = () => <h2>Your basket</h2>\n",
        "package.json": '{"devDependencies": {"@playwright/test": "1"}}',
        "playwright.config.ts": 'export default { testDir: "./browser" }\n',
        "browser/shop.spec.ts": 'import { test } from "@playwright/test"\ntest("opens", async () => {})\n',
    }
    markup = "<button onClick={() => setOpen(true)}>Show</button>{open && <Basket />}"
    answer = plan(before, {"app/shop/page.tsx": PAGE.format("const [open, setOpen] = useState(false)", markup)})
    [state], [sight] = of_kind(answer, "component"), of_kind(answer, "Playwright assertion")
    assert (state["level"], state["line"], state["input"]) == ("unit", 5, "render Shop, then click `Show`")
    assert state["expected"].startswith("`open` starts as `false` and then becomes `true`; `<Basket>` is shown")
    assert (sight["level"], sight["line"], sight["destination"]) == ("e2e", 9, "browser/shop.spec.ts")
    assert sight["input"] == "in Playwright, open /shop, with `open` true"
    assert sight["expected"] == "`<Basket>` is visible, with `Your basket`"


def test_files_that_are_run_or_read_as_a_whole(plan):
    workflow = "on: push\njobs:\n  build:\n    steps:\n      - run: make\n"
    schema = '{{\n  "properties": {{\n{}    "id": {{"type": "string"}}\n  }}\n}}\n'
    before = {".github/workflows/ci.yml": workflow, "order.schema.json": schema.format(""), "tests/test_scripts.py": ""}
    after = {
        ".github/workflows/ci.yml": workflow + "      - run: make docs\n",
        "order.schema.json": schema.format('    "total": {"type": "number"},\n'),
        "scripts/tidy.sh": "#!/bin/sh\nset -e\nrm -r build\n",
        "migrations/002.sql": "ALTER TABLE orders DROP COLUMN note;\n",
    }
    found = {one["kind"]: one for one in plan(before, after)["proposals"]}
    assert found.keys() == {"lint and dry run", "validation", "consumer", "smoke run", "migration run"}
    assert "-j build" in found["lint and dry run"]["input"]
    assert "`total`" in found["validation"]["input"]
    assert "`total`" in found["consumer"]["input"]
    assert (found["smoke run"]["line"], found["smoke run"]["destination"]) == (3, "tests/test_scripts.py")
    assert found["migration run"]["priority"] == "CRIT"
    assert found["migration run"]["expected"].startswith("`orders.note` is gone")


def test_patterns_and_chatbot_prompts(plan):
    before = {
        "whichtests.toml": CHATBOT,
        "chats/scales/run.json": '{"prompt": "Which notes are in C major?"}',
        "chats/voicings/run.json": '{"prompt": "Show me a jazz chord"}',
        "chats/voicings/broken.json": "{",
    }
    after = {
        "music/find.py": "def find(query):\n    return chord_index.search(query)\n",
        "other/strings.py": "def lower(guitar):\n    # chord_index\n    return retune(guitar.search(1))\n",
    }
    answer = plan(before, after)
    chords, tuning = sorted(of_kind(answer, "chatbot prompt"), key=lambda one: one["file"])
    assert (chords["level"], chords["input"], chords["line"]) == ("chatbot", "Show me a jazz chord", 2)
    assert chords["rationale"].endswith("closest saved conversation: chats/voicings")
    assert (tuning["input"], tuning["rationale"].endswith("none yet")) == ("What is drop D?", True)
    [search] = of_kind(answer, "search")
    assert (search["file"], search["priority"], search["expected"]) == ("music/find.py", "HIGH", "an empty list")


def test_replaced_patterns_drop_the_default_ones(plan):
    assert of_kind(plan({"whichtests.toml": '[plan]\nreplace = ["patterns"]'}, ROUTES), "route") == []
