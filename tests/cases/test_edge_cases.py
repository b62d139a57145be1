import shlex

import pytest
from support.product import whichtests
from support.projects import SHOP, WEB


@pytest.fixture
def cases(repo):
    """The cases of `subject`, by their call."""

    def ask(source, name="subject", extension="py", others=None):
        path = "shop/it.py" if extension == "py" else f"src/it.{extension}"
        repo.commit("Start", (SHOP if extension == "py" else WEB) | {path: source} | (others or {}))
        found = whichtests(repo, "edge-cases", f"{path}::{name}", "--json").json["cases"]
        return {case["call"].removeprefix(name): case for case in found}

    return ask


def unguarded(found):
    return {call: case["category"] for call, case in found.items() if case["unguarded"]}


def expected(found):
    return {call: case["expected"] for call, case in found.items()}


def test_both_sides_of_each_limit_with_constants_from_other_files(cases):
    source = """
        from shop.limits import MAX_QTY

        def subject(qty: int):
            if not 0 < qty <= MAX_QTY:
                raise ValueError(f"1 to {MAX_QTY}")
            return qty * 2
    """
    found = cases(source, others={"shop/limits.py": "DOZEN = 12\nMAX_QTY = 5 * DOZEN\n"})
    refusal = "raises ValueError: 1 to 60"
    assert expected(found) == {"(0)": refusal, "(1)": "returns 2", "(60)": "returns 120", "(61)": refusal}
    assert {(one["parameter"], one["category"], one["line"]) for one in found.values()} == {("qty", "boundary", 4)}
    assert (found["(61)"]["input"], "MAX_QTY is 60" in found["(61)"]["rationale"]) == ("61", True)


def test_a_limit_on_a_worked_out_value_is_traced_to_an_input(cases):
    source = "def subject(qty: int):\n    total = 7 * qty + 5\n    return 0 if total >= 100 else 4\n"
    assert expected(cases(source)) == {"(13)": "returns 4", "(14)": "returns 0"}


def test_each_limit_of_a_table(cases):
    source = """
        TIERS = [(10, "small"), (50, "medium")]

        def subject(weight: int):
            for limit, name in TIERS:
                if weight < limit:
                    return name
            return "large"
    """
    assert list(cases(source)) == ["(9)", "(10)", "(49)", "(50)"]


def test_a_loops_own_test_is_no_limit(cases):
    source = (
        "export function subject(xs: number[]) {\n  let n = 0\n  for (let i = 0; i < xs.length; i++) n++\n  return n\n}"
    )
    assert [case["category"] for case in cases(source, extension="ts").values()] == ["null/empty"]


def test_a_private_helpers_limit_belongs_to_its_caller(cases):
    source = """
        def subject(age):
            _check(age)
            return True

        def _check(years):
            if years < 18:
                raise PermissionError
    """
    assert expected(cases(source)) == {"(17)": "raises PermissionError", "(18)": "returns True"}


@pytest.mark.parametrize(
    ("signature", "body", "guard", "call", "category"),
    [
        ("values", "sum(values) / len(values)", "not values", "([])", "null/empty"),
        ("count: int", "10 // count", "count == 0", "(0)", "boundary"),
        ("name: str | None", "name.title()", "name is None", "(None)", "null/empty"),
        ("items: list[int]", "items[0]", "len(items) < 1", "([])", "null/empty"),
        ("text: str", "int(text)", "not (text.isascii() and text.isdigit())", '("1.5")', "type coercion"),
        ("pair: str", "pair.split('=')[1]", "'=' not in pair", '("abc")', "boundary"),
        ("code: str", "{'us': 1}[code]", "code != 'us'", '("abc")', "boundary"),
    ],
)
def test_a_guard_clears_the_mark(cases, signature, body, guard, call, category):
    found = cases(f"def subject({signature}):\n    return {body}\n")
    assert unguarded(found)[call] == category
    assert next(iter(found.values()))["unguarded"]
    guarded = cases(f"def subject({signature}):\n    if {guard}:\n        return None\n    return {body}\n")
    assert unguarded(guarded) == {}


def test_a_handler_is_a_guard(cases):
    source = "def subject(text: str):\n    try:\n        return int(text)\n    except ValueError:\n        return -1\n"
    found = cases(source)
    assert (unguarded(found), found['("1.5")']["expected"]) == ({}, "returns -1")


def test_a_call_that_cannot_be_followed_may_be_a_guard(cases):
    source = "import checks\n\ndef subject(values: list[int]):\n    checks.not_empty(values)\n    return values[0]\n"
    assert unguarded(cases(source)) == {}


def test_a_guessed_type_is_no_reason_for_the_mark(cases):
    assert unguarded(cases("def subject(seen, item):\n    return {item} | set(seen)\n")) == {}


def test_silent_failures_are_unguarded_until_the_code_checks(cases):
    mean = "export function subject(xs: number[]) {\n  const mean = xs.reduce((a, b) => a + b, 0) / xs.length\n"
    assert unguarded(cases(mean + "  return mean\n}", extension="ts"))["([])"] == "null/empty"
    assert "([])" not in unguarded(cases(mean + "  return Number.isNaN(mean) ? 0 : mean\n}", extension="ts"))


def test_categories_that_cannot_matter_are_left_out(cases):
    found = cases("def subject(a: int, b: int):\n    return a + b if a > 5 else b\n")
    assert {case["category"] for case in found.values()} == {"boundary"}


def test_each_member_of_an_enumeration_that_the_code_chooses_on(cases):
    source = """
        import enum

        class Plan(enum.Enum):
            FREE = 1
            PRO = 2
            TEAM = 3

        def subject(plan: Plan):
            return {Plan.FREE: 1, Plan.PRO: 5}[plan]
    """
    found = cases(source)
    assert (set(found), list(unguarded(found))) == ({"(Plan.FREE)", "(Plan.PRO)", "(Plan.TEAM)"}, ["(Plan.TEAM)"])


def test_a_date_is_tried_on_the_days_that_break_it(cases):
    source = "from datetime import date\n\ndef subject(day: date):\n    return day.replace(year=day.year + 1)\n"
    assert list(unguarded(cases(source))) == ["(date(2024, 2, 29))"]


def test_unicode_is_raised_only_where_it_changes_the_result(cases):
    limited = cases("export const subject = (name: string) => name.length <= 4", extension="ts")
    assert [case["expected"] for case in limited.values() if case["category"] == "unicode"] == ["returns false"]
    copied = cases("export const subject = (name: string) => (name.length ? name : 'none')", extension="ts")
    assert "unicode" not in {case["category"] for case in copied.values()}


ACCOUNT = """
    import asyncio

    class Account:
        def __init__(self):
            self.balance = 0
            self._closed = False
            self._lock = asyncio.Lock()

        def close(self):
            self._closed = True

        def read(self):
            if self._closed:
                raise RuntimeError("closed")
            return self.balance

        async def add(self, amount: int):
            before = self.balance
            await asyncio.sleep(0)
            self.balance = before + amount

        async def add_safely(self, amount: int):
            async with self._lock:
                before = self.balance
                await asyncio.sleep(0)
                self.balance = before + amount
"""


def test_a_state_is_reached_through_the_public_methods(cases):
    assert expected(cases(ACCOUNT, "Account.read")) == {
        "read() on Account() after close()": "raises RuntimeError: closed"
    }


def test_a_lock_clears_the_mark_of_a_race(cases):
    marks = [
        [case["unguarded"] for case in cases(ACCOUNT, f"Account.{name}").values() if case["category"] == "concurrent"]
        for name in ("add", "add_safely", "close")
    ]
    assert marks == [[True], [False], []]


def test_a_raise_behind_something_unknown_names_the_condition(cases):
    source = "def subject(db, key: str):\n    if not db.exists(key):\n        raise LookupError\n    return key\n"
    assert list(expected(cases(source)).values()) == ["raises LookupError, if `db.exists(key)` is false"]


def test_a_raise_without_an_input_is_listed(repo):
    repo.commit("Start", {"a.py": "def f(n: int):\n    if n * n == 2:\n        raise ValueError\n"})
    assert "No input was found for these\n  a.py:3  raises ValueError" in whichtests(repo, "edge-cases", "f").out


def test_nothing_of_the_project_is_run_and_endless_code_ends(repo):
    source = "open('ran', 'w')\n\ndef f(n: int):\n    open('called', 'w')\n    while True:\n        n = n ** n\n"
    repo.commit("Start", {"a.py": source})
    assert whichtests(repo, "edge-cases", "f").status == 0
    assert repo.git("status", "--porcelain") == ""


def test_types_alone(repo):
    found = whichtests(repo, "edge-cases", "--params", "qty:int,tags:dict[str,int],note:str|None", "--json").json
    inputs = {(case["parameter"], case["category"], case["input"]) for case in found["cases"]}
    assert {("qty", "boundary", "0"), ("tags", "null/empty", "{}"), ("note", "null/empty", "None")} <= inputs
    assert not {one for one in inputs if one[0] == "qty" and one[1] in ("null/empty", "unicode", "concurrent")}
    typed = whichtests(repo, "edge-cases", "--params", "ids: number[], name?: string", "--json").json["cases"]
    assert {"[]", "undefined"} <= {case["input"] for case in typed}


@pytest.mark.parametrize("name", ["total", "cart.total", "cart.py::total", "shop/cart.py:5", "shop\\cart.py::total()"])
def test_ways_to_name_a_function(repo, name):
    repo.commit("Start", SHOP)
    assert whichtests(repo, "edge-cases", name, "--json").json["symbol"] == "total"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("edge-cases totl", "the nearest are shop/cart.py::total"),
        ("edge-cases send", "could be any of 2: shop/mail.py::send, shop/sms.py::send"),
        ("edge-cases shop/prices.py::nett", "the nearest are net"),
        ("edge-cases shop/prise.py::net", "the nearest are shop/prices.py"),
        ("edge-cases shop/prices.py", "it has net, label"),
        ("edge-cases shop/broken.py::f", "cannot read shop/broken.py: syntax error"),
        ("edge-cases pyproject.toml::f", "it is not Python, TypeScript, JavaScript or C#"),
        ("edge-cases", "give either a function"),
        ("edge-cases --params 'qty:dict[str'", "cannot read the parameters"),
        ("edge-cases ''", "name a file or a function"),
        ("edge-cases shop/cart.py:99", "line 99 of shop/cart.py is in no function"),
        ("generate shop/cart.py --output cart.test.ts", "give it that language's extension"),
        ("generate shop/", "is a folder"),
        ("generate shop/__init__.py", "has no public function"),
        ("generate shop/cart.py --output shop/mail.py", "is never overwritten"),
    ],
)
def test_a_wrong_request_says_what_is_near(repo, arguments, message):
    repo.commit("Start", SHOP | {"shop/sms.py": "def send():\n    return 1\n", "shop/broken.py": "def f(:\n"})
    status, out, err = whichtests(repo, *shlex.split(arguments))
    assert (status, out) == (2, "")
    assert message in err


def test_generate_gives_text_until_there_is_a_test_file(repo):
    source = """
        def fee(n: int):
            if n < -3:
                raise ValueError
            if n == 7:
                raise KeyError
            return 5 // n
    """
    repo.commit("Start", SHOP | {"shop/fees.py": source})
    out = whichtests(repo, "generate", "shop/fees.py").out
    headings = [line for line in out.splitlines() if line.startswith("fee: ")]
    assert headings == ["fee: happy path", "fee: error path", "fee: edge cases", "fee: boundaries"]
    assert whichtests(repo, "generate", "shop/fees.py", "--output", "checks/test_fees.py").out == ""
    assert whichtests(repo, "generate", "shop/fees.py").out.startswith("import pytest")
