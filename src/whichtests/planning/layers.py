"""A file's layer, which says what kind of test it usually needs."""

import re
from functools import cache

from whichtests.config import Settings, matches
from whichtests.config.plan import LayerSetting
from whichtests.gaps.sources import has_generated_path, is_generated, is_on_test_side
from whichtests.languages.table import is_code
from whichtests.model import paths
from whichtests.planning.subject import Layer, TouchedFile
from whichtests.selection.file_kinds import is_document, is_foreign_source

TESTS = Layer("tests", None)
DOCUMENTS = Layer("documents", None)
GENERATED = Layer("generated", None)
EXAMPLES = Layer("examples", None)
CONFIGURATION = Layer("configuration", None)
ASSETS = Layer("assets", None)
WORKFLOWS = Layer("workflows", "integration", "lint and dry run")
CONTRACTS = Layer("contracts", "integration", "validation and a consumer test")
MIGRATIONS = Layer("migrations", "integration", "migration run")
SCRIPTS = Layer("scripts", "integration", "smoke run")
MCP_SERVERS = Layer("mcp-servers", "integration")
DEV_SERVER = Layer("dev-server", "integration")
CONTROLLERS = Layer("controllers", "integration")
PAGES = Layer("pages", "e2e")
COMPONENTS = Layer("components", "unit")
DOMAIN = Layer("domain", "unit")

INSTALLER = (
    r"/(un)?install(er)?([-_.][\w.-]+)?\.(sh|bash|ps1|bat|cmd)$|/setup\.(ps1|bat|cmd)$|\.(iss|nsi|wxs)$"
    r"|^/((scripts?|tools|bin)/)?(un)?install(er)?\.(py|[cm]?js)$|/installers?/.*\.(sh|ps1|bat|cmd)$|^/installers?/"
)
_DATA = r"(json|ya?ml|xml|sql|toml)"
_SCRIPT = r"[cm]?[jt]s"
_MARKUP = r"([jt]sx|vue|svelte|astro|razor|cshtml)"
# Paths are searched with a slash in front. As globs, these would be slow to compile.
_BEFORE_DOCUMENTS = {
    WORKFLOWS: r"^/\.(github|gitea|forgejo)/workflows/[^/]+\.ya?ml$|/action\.ya?ml$|/jenkinsfile$"
    r"|/(\.gitlab-ci|azure-pipelines|bitbucket-pipelines|\.circleci/config)\.ya?ml$",
    CONTRACTS: rf"[./-]schema\.{_DATA}$|/(openapi|swagger|asyncapi)([-_.][^/]*)?\.(json|ya?ml)$|\.openapi\.{_DATA}$"
    rf"|\.(proto|graphqls?|avsc|xsd|wsdl|thrift|prisma)$|/(contracts?|schemas?|openapi)/.*\.{_DATA}$"
    r"|/contracts/(.*/)?(?!readme|index\.|changelog)[^/]*\.md$|\.contract\.md$",
}
_AFTER_DOCUMENTS = {
    MIGRATIONS: r"/(migrations?|migrate)/(.*\.sql$|(.*/)?[vu]?\d[^/]*(/[^/]+)?$)"
    r"|/(alembic|migrations)/versions/(?!__).*\.py$"
    r"|^/(db/|database/)?migrations/(?!__init__|env\.py|index\.)[^/]+\.(py|[jt]s)$",
    SCRIPTS: rf"\.(sh|bash|zsh|ps1|psm1|bat|cmd)$|[/.]dockerfile(\.[\w-]+)?$|/(make|just)file$"
    rf"|{INSTALLER}"
    rf"|^/((?!(src|lib|app|static|public|assets)/)[^/]+/)?(scripts?|bin)/(.*\.(py|{_SCRIPT}|rb|fsx)|[^./]+)$",
    EXAMPLES: r"^/(examples?|samples?|demos?|benchmarks?|bench|playground|docs_src)/|\.benchmarks?/",
    DEV_SERVER: rf"/((vite|webpack(\.dev)?)\.config|setupproxy|dev[-_.]?(server|middleware)[\w.-]*)\.{_SCRIPT}$"
    rf"|/dev[-_]?server/.*\.{_SCRIPT}$",
}
_OF_CODE = {
    MCP_SERVERS: r"mcp[-_.]?server|/mcp/(.*/)?(server|tools?)[./]",
    CONTROLLERS: rf"/(pages|server)/api/|/app/(.*/)?route\.{_SCRIPT}x?$|/\+(page\.|layout\.)?server\.{_SCRIPT}$"
    rf"|/(controllers?|routes|routers|endpoints)/(?!.*(\.{_MARKUP}|/\+[^/]*)$)|[./]routes?\.({_SCRIPT}|py)$"
    rf"|[._-]controller\.\w+$|controller\.(cs|java|kt|php)$|/(views|viewsets|urls)(/.*)?\.py$",
    PAGES: rf"/app/(.*/)?(page|layout)\.[jt]sx?$|/(pages|routes)/(?!(.*/)?-?components/).*\.{_MARKUP}$|/views/.*\.vue$",
    COMPONENTS: rf"\.{_MARKUP}$|/(components|hooks|composables)/.*\.{_SCRIPT}$",
}
_LOCKFILE = r"\.lockb?$|[-.]lock\.(json|ya?ml)$|/(npm-shrinkwrap\.json|go\.sum|pylock\.toml)$"
_BUILT = r"^/dist/|\.(min\.css|[cm]?js\.map|css\.map|g\.cs|designer\.cs)$"
_ASSET = r"\.(s?css|sass|less|styl|pot?|mo|html?)$"
_USUAL = {layer.name: layer for layer in (*_BEFORE_DOCUMENTS, *_AFTER_DOCUMENTS, *_OF_CODE, DOCUMENTS, GENERATED)}
_TESTS_DATA = (
    r"/(__snapshots__|tests?[-_](data|e2e|unit|integration))/|/fixtures/.*(?<!\.py)(?<!\.[jt]s)$|\.(snap|ambr)$"
)
_TOOLING = rf"^(?!.*/src/).*\.config\.{_SCRIPT}$"
PICTURE = r"\.(svg|png|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf|mp[34]|pdf)$"
TEXT_THAT_SHIPS = r"/(prompts?|templates?)/(?!readme)"


def layer_of(path: str, is_test: bool, settings: Settings) -> Layer:
    if is_test:
        return TESTS
    usual = usual_layer(path, by_folder="layers" not in settings.plan.replace)
    for name, setting in settings.plan.layers.items():
        if matches(path, setting.files) and _claims(setting, path, usual):
            like = _USUAL.get(name, DOMAIN)
            level = None if setting.level == "none" else setting.level or like.level
            return Layer(name, level, (setting.kind or like.kind) if level else "")
    return usual


def _claims(setting: LayerSetting, path: str, usual: Layer) -> bool:
    """A glob for a whole folder of code does not mean the tests, documents and lockfiles that lie in it."""
    if usual not in (TESTS, DOCUMENTS, GENERATED):
        return True
    plain = paths.join(paths.parent(path), "plain.c")
    is_meant = (glob for glob in setting.files if not glob.startswith("!") and matches(path, [glob]))
    return any(not matches(plain, [glob]) or usual_layer(f"{glob.rstrip('*/')}/plain.c") is usual for glob in is_meant)


def usual_layer(path: str, *, by_folder: bool = True) -> Layer:
    early = _first(_BEFORE_DOCUMENTS, path)
    is_test_side = is_on_test_side(path) or has_form(path, _TESTS_DATA)
    if early is not WORKFLOWS and is_test_side and not paths.basename(path).lower().startswith("readme"):
        # `spec/openapi.yaml` specifies a service, and not its tests.
        return early if early and by_folder and path.startswith(("spec/", "specs/")) else TESTS
    if early:
        return early if by_folder else CONFIGURATION
    if is_document(path) and not has_form(path, TEXT_THAT_SHIPS) and not _is_module_named_like_prose(path):
        return DOCUMENTS
    if has_form(path, _LOCKFILE) or has_form(path, _BUILT) or has_generated_path(path):
        return GENERATED
    if by_folder and (layer := _first(_AFTER_DOCUMENTS, path)):
        return layer
    if has_form(path, _TOOLING):
        return CONFIGURATION
    if is_code(path) or is_foreign_source(path) or has_form(path, rf"\.{_MARKUP}$"):
        return (_first(_OF_CODE, path) if by_folder else None) or DOMAIN
    return ASSETS if has_form(path, _ASSET) or has_form(path, PICTURE) else CONFIGURATION


def _is_module_named_like_prose(path: str) -> bool:
    """`news` and `changes` hold notes for a release, or else an application."""
    return is_code(path) and path.lower().startswith(("news/", "changes/", "changelog/"))


def _first(table: dict[Layer, str], path: str) -> Layer | None:
    return next((layer for layer, form in table.items() if has_form(path, form)), None)


def has_form(path: str, form: str) -> bool:
    return bool(_compiled(form).search(f"/{path.lower()}"))


_compiled = cache(re.compile)


def is_made_by_a_tool(file: TouchedFile) -> bool:
    """Tools start migrations and write contracts too, but those still need their tests."""
    is_code_by_header = not file.layer.kind and file.layer != TESTS and is_generated(file.lines or file.old_lines)
    return file.layer.name == GENERATED.name or is_code_by_header


def is_written_and_shipped(file: TouchedFile) -> bool:
    return file.layer.name not in (TESTS.name, DOCUMENTS.name) and not is_made_by_a_tool(file)
