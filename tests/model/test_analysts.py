"""Which analysts the model plays, and what becomes of their findings."""

import sqlite3
from contextlib import closing
from threading import Barrier

from support.model_server import Raw, finding
from support.product import whichtests
from support.pull_requests import LIMITED_CART, SHOP

ANALYSTS = """
    [plan.analysts.money]
    brief = "Check the cents."
    files = ["shop"]
    match = 'len\\(prices'

    [plan.analysts.dates]
    brief = "Check the dates."
    match = 'datetime'

    [plan.analysts.billing]
    brief = "Check the bills."
    files = ["billing"]
"""
SIGN_IN = """
    import threading

    LOCK = threading.Lock()

    def sign_in(user, password):
        with LOCK:
            if not user.check_password(password):
                raise PermissionError("wrong password")
"""


def marked(answer, key):
    return [one for one in answer[key] if one["by_model"]]


def test_findings_need_a_citation_and_pass_the_sweeps(shop, server):
    cart = LIMITED_CART + "\n    def old():\n        return 1\n"
    shop.commit("More", {"shop/cart.py": cart})
    own_test = "\n        def test_refund():\n            assert total([-5, 7]) == 2\n"
    shop.write(
        {
            "shop/cart.py": cart.replace("sum(prices)", "_add(prices)")
            + "\n    def _add(all):\n        return sum(all) + 0\n",
            "tests/test_cart.py": SHOP["tests/test_cart.py"] + own_test,
            "prompts/greeting.txt": "Say what the cart costs.\n",
            "chats/cost/1.json": '{"prompt": "How much does my cart cost?"}',
            "whichtests.toml": '[plan]\nconversations = "chats"',
        }
    )
    chat = {"file": "prompts/greeting.txt", "symbol": "greeting.txt", "line": 1, "kind": "chatbot prompt"}
    wrong = [finding(line=7), finding(symbol="old", line=7), finding(file="shop/tax.py"), finding(title=" "), "text"]
    wrong += [finding(file="tests/test_cart.py", symbol="test_refund", line=7), finding(priority="NOW")]
    good = [
        finding(symbol="_add", line=10, marks=["_add"], needs_change="None."),
        finding(**chat, title="tells the cost", input="What does the cart cost?"),
        finding(input="a refund", marks=["-5"]),
        finding(input="total(['1'])", needs_change="reject text"),
        finding(input="a total in yen", only_if="the shop sells abroad"),
    ]

    def reply(request):
        with closing(sqlite3.connect(shop.path / ".whichtests" / "index.db", timeout=0)) as index:
            index.execute("BEGIN IMMEDIATE")
        shop.write({"shop/cart.py": "edited while the model thinks"})
        return {"findings": wrong + good}

    by_rules, server.reply = whichtests(shop, "plan", "--json", "--base", "HEAD", "--size", "small").json, reply
    answer = whichtests(shop, "plan", "--json", "--base", "HEAD", "--size", "small", "--model").json

    moved, prompt = marked(answer, "proposals")
    assert (moved["symbol"], moved["line"], moved["destination"]) == ("total", 10, "tests/test_cart.py")
    assert (prompt["level"], prompt["follow"], prompt["destination"]) == (
        "chatbot",
        "chats/cost",
        "chats/tells-the-cost",
    )
    assert [one["change"] for one in marked(answer, "blocked")] == ["reject text"]
    assert [one["trigger"] for one in marked(answer, "deferred")] == ["the shop sells abroad"]
    assert answer["already_tested"] == by_rules["already_tested"] + 1
    assert (answer["model"]["discarded"], len(server.requests)) == (len(wrong), 1)


def test_the_ceiling_holds_and_a_rules_finding_outlasts_its_repetition(shop, server):
    (own,) = whichtests(shop, "plan", "--json").json["proposals"]
    many = [finding(input=f"total([{number}.5])") for number in range(20)]
    server.reply = lambda request: {"findings": [finding(input=own["input"], priority="CRIT"), *many]}
    answer = whichtests(shop, "plan", "--json", "--model").json

    assert answer["proposals"][0] == own
    assert ([one["by_model"] for one in answer["proposals"]], answer["more"]) == ([False, True, True], 5)


def test_full_mode_asks_its_analysts_at_once_and_then_checks_the_summary(shop, server):
    shop.write({"whichtests.toml": ANALYSTS, "shop/auth.py": SIGN_IN})
    together = Barrier(4, timeout=60)

    def reply(request):
        if request.text.startswith("## Summary"):
            return {"is_plain": False, "summary": request.text.split("\n")[1].replace("needs", rewording)}
        together.wait()
        brief = request.text.partition("## Your brief")[2]
        if "deadlock" in brief:
            return Raw(503, {})
        if "injection" in brief:
            return {"findings": [finding(file="shop/auth.py", symbol="sign_in", line=7, priority="LOW")]}
        return {"findings": [finding()] if "cents" in brief else []}

    server.reply, rewording = reply, "lacks"
    result = whichtests(shop, "plan", "--model")
    for told in (
        "CRIT [security, model] sign_in",
        "HIGH [money, model] total",
        "added 2 items",
        "concurrency: the server",
    ):
        assert told in result.out
    assert "In the model's words: The change (3 files, 2 functions) lacks" in result.out
    assert "for each of: coverage, concurrency, security, money." in result.err
    assert "def total" not in server.requests[-1].text

    rewording = "is 99% safe, and needs"
    answer = whichtests(shop, "plan", "--json", "--model").json
    assert (answer["model"]["summary"], answer["model"]["analysts"]) == ("", ["coverage", "security", "money"])
    assert "lost or added a number" in answer["notes"][-1]


def test_a_question_is_answered_whether_or_not_it_names_something(shop, server):
    server.reply = lambda request: {"answer": "Only the\nfirst.\x1b[2J", "findings": [finding()]}
    question = "Are test_empty and test_free worth writing?"
    text = whichtests(shop, "plan", "--model", "--focus", question).out

    assert server.requests[0].text.endswith(question)
    assert f"Question: {question}\n\nThe model's answer: Only the first.\\x1b[2J\n" in text
    assert (
        "TP-002 HIGH, unit, by the model: total (shop/cart.py:4), given total([0.1, 0.2]): 0.3. Floats drift. Add"
        in text
    )
    assert "narrowed" not in text

    server.reply = lambda request: {"findings": []}
    answer = whichtests(shop, "plan", "--json", "--model", "--focus", "Is test_total enough?").json
    assert ["assert total([1, 2]) == 3" in one.text for one in server.requests] == [False, True]
    assert (answer["focus"], answer["notes"]) == (
        "Is test_total enough?",
        ["The model gave no answer to the question."],
    )


def test_security_is_asked_where_it_is_at_stake_though_no_rule_applies(shop, server):
    shop.write({"shop/auth.py": "def renew(state, now):\n    if state.until > now:\n        state.until += 60\n"})
    result = whichtests(shop, "plan", "--json", "--model")

    assert "security" not in whichtests(shop, "plan", "--json").json["analysts"]
    assert result.json["model"]["analysts"] == ["coverage", "security"]
