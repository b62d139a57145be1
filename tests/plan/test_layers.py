USUAL = {
    "domain": ["shop/cart.py", "src/middleware/etag/index.ts", "src/router/trie.ts", "news/models.py", "Api/Cart.cs"],
    "controllers": ["api/routes/items.py", "shop/views.py", "web/app/api/cart/route.ts", "Api/CartController.cs"],
    "mcp-servers": ["tools/mcp_server.py"],
    "dev-server": ["web/vite.config.ts"],
    "pages": ["web/app/cart/page.tsx", "web/src/routes/login.tsx"],
    "components": ["web/src/Badge.tsx", "web/src/pages/components/Row.vue"],
    "scripts": ["scripts/seed.py", "deploy/start.ps1", "docker/web.Dockerfile"],
    "workflows": [".github/workflows/ci.yml"],
    "contracts": ["docs/contracts/orders.md", "docs/order.schema.json", "openapi.yaml", "rpc/cart.proto"],
    "migrations": ["shop/migrations/0002_paid.py", "db/alembic/versions/ab12_paid.py"],
    "tests": ["tests/test_cart.py", "tests/data/notes.md", "tests/data/order.schema.json", "src/a.test.ts"],
    "documents": ["README.md", "docs/guide.md", "docs/contracts/README.md"],
    "generated": ["uv.lock", "web/src/tree.gen.ts"],
    "configuration": ["web/next.config.js", "shop/limits.yaml"],
    "assets": ["web/site.css", "logo.png"],
    "examples": ["examples/basic.py"],
}
OWN = """
    [plan.layers.domain]
    files = ["Common/**"]
    [plan.layers.internals]
    files = ["api/**", "!api/controllers/**"]
    [plan.layers.scripts]
    files = ["ops/**"]
    [plan.layers.state]
    files = ["state/**"]
    level = "none"
    [plan.layers.contracts]
    files = ["docs/agreements/**"]
    [plan.layers.prompts]
    files = ["skills/**/*.md"]
    kind = "replay"
"""


def layers(answer):
    return {file["path"]: file["layer"] for file in answer["files"]}


def test_the_default_layers(plan):
    expected = {path: layer for layer, paths in USUAL.items() for path in paths}
    assert layers(plan({}, dict.fromkeys(expected, "x = 1\n"))) == expected


def test_layers_of_the_settings_come_first_and_leave_tests_and_documents_alone(plan):
    expected = {
        "Common/README.md": "documents",
        "Common/tests/test_a.py": "tests",
        "api/cache.py": "internals",
        "api/controllers/cart.py": "controllers",
        "ops/rotate.py": "scripts",
        "state/run.py": "state",
        "docs/agreements/orders.md": "contracts",
        "skills/greet/SKILL.md": "prompts",
    }
    answer = plan({"whichtests.toml": OWN}, dict.fromkeys(expected, "def run(n):\n    return n + 1\n"))
    assert layers(answer) == expected
    kinds = {(one["file"], one["kind"]) for one in answer["proposals"]}
    assert {("ops/rotate.py", "smoke run"), ("skills/greet/SKILL.md", "replay")} <= kinds
    assert "state/run.py" not in dict(kinds)
    assert answer["risk_reason"] == "docs/agreements/orders.md is a published contract"


def test_replaced_layers_leave_plain_code_and_keep_the_doors(plan):
    settings = '[plan]\nreplace = ["layers"]\n[plan.layers.edge]\nfiles = ["edge"]\nlevel = "integration"'
    files = dict.fromkeys(["edge/a.py", "scripts/b.py", "migrations/0001_c.py"], "def run(n):\n    return n + 1\n")
    answer = plan({"whichtests.toml": settings}, files)
    assert layers(answer) == {"edge/a.py": "edge", "scripts/b.py": "domain", "migrations/0001_c.py": "domain"}
    assert {one["level"] for one in answer["proposals"] if one["file"] == "edge/a.py"} == {"integration"}
    assert answer["risk_class"] == "one-way-door"
