"""Where requests go, what they hold, and what becomes of a server that fails."""

from jsonschema import validate
from support.model_server import DRIPPING, KEY, Raw, Server, finding
from support.product import whichtests

from whichtests.llm.endpoint import find_endpoint


def of_the_model(answer):
    return [one["title"] for one in answer["proposals"] if one["by_model"]]


def test_both_protocols_with_and_without_a_schema(shop, server, monkeypatch):
    other = Server()
    monkeypatch.setenv("HTTP_PROXY", other.url)
    monkeypatch.setenv("NO_PROXY", "")
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("OTHER_KEY", "another-key")
    server.reply = lambda request: validate(reply := {"findings": [finding()]}, request.schema) or reply
    anthropic = ("--model-url", f"{server.url}/messages?v=1", "--model-name", "big", "--model-key-var", "OTHER_KEY")

    for flags in ((), anthropic):
        assert of_the_model(whichtests(shop, "plan", "--json", "--model", *flags).json) == ["adds cents exactly"]
    first, second = server.requests
    other.close()
    assert not other.requests
    assert (first.body["model"], first.headers["authorization"]) == ("small", f"Bearer {KEY}")
    assert (second.body["model"], second.headers["x-api-key"], second.path) == (
        "big",
        "another-key",
        "/v1/messages?v=1",
    )
    assert "authorization" not in second.headers
    for shown in ("+2|     if len(prices) > 50:", " 4|     return sum", "test_cart.py: test_total", "too many items"):
        assert shown in first.text
    assert "shop/cart.py:2: test total" in first.text

    monkeypatch.delenv("WHICHTESTS_MODEL_KEY")
    chatty = f'<think>{{hm}}</think>Here:\n```json\n{{"findings": [{finding(line="4")}]}}\n```'.replace("'", '"')
    server.reply = lambda request: Raw(400, {"error": "unknown field"}) if request.schema else chatty
    assert of_the_model(whichtests(shop, "plan", "--json", "--model").json) == ["adds cents exactly"]
    assert "authorization" not in server.requests[-1].headers


def test_an_address_is_completed_by_its_protocol():
    whole = {
        "https://api.anthropic.com": "https://api.anthropic.com/v1/messages",
        "http://localhost:8080/": "http://localhost:8080/v1/chat/completions",
        "https://example.com/a%2Fb/v2/?v=1": "https://example.com/a%2Fb/v2/chat/completions?v=1",
        "https://example.com/chat/completions": "https://example.com/chat/completions",
    }
    assert {given: str(find_endpoint(given, "small", None).url) for given in whole} == whole


def test_a_failure_yields_the_rules_plan_and_a_warning(shop, server, monkeypatch):
    by_rules, other = whichtests(shop, "plan", "--json").json, Server()
    anthropic = ("--model-url", f"{server.url}/messages")

    def fails(reply, reason, *flags):
        server.reply = lambda request: reply
        result = whichtests(shop, "plan", "--json", "--model", *flags)
        assert result.json | {"model": None, "notes": []} == by_rules
        assert f"Warning: The model added nothing for coverage: {reason}" in result.err
        assert reason in result.json["notes"][0]
        assert KEY not in result.out + result.err
        return result

    refused = fails(Raw(401, {"error": f"{KEY} is unknown at intranet"}), "the server answered 401")
    assert ("*** is unknown" in refused.err, "intranet" in refused.out) == (True, False)
    fails(Raw(307, {}, {"Location": f"{other.url}/messages"}), "the server answered 307", *anthropic)
    other.close()
    assert not other.requests
    fails(Raw(200, {"choices": [{"message": {"content": None, "refusal": "No."}}]}), "it refused")
    fails(Raw(200, {"content": [], "stop_reason": "refusal"}), "it refused", *anthropic)
    fails(Raw(200, {"choices": [{"message": {"content": "{"}, "finish_reason": "length"}]}), "its reply was cut short")
    fails(Raw(200, b"<html>\xff"), "the server does not answer in the protocol")
    fails(Raw(200, b" " * 2_000_000), "the server's answer is over 1 MB")
    fails("I would rather not.", "its reply is not the JSON")
    fails({"findings": "many"}, "its reply is not the JSON", *anthropic)
    fails({"findings": [finding(symbol="invented")]}, "none of its findings")
    monkeypatch.setenv("WHICHTESTS_MODEL_TIMEOUT", "0.2s")
    fails(DRIPPING, "it timed out after 0.2 s")
    monkeypatch.delenv("WHICHTESTS_MODEL_TIMEOUT")
    fails(Raw(200, b"{", {"Content-Length": "9"}), "the connection failed")


def test_nothing_is_sent_unless_asked_for_and_the_repository_has_no_say(shop, server, monkeypatch):
    def refused(*flags):
        result = whichtests(shop, "plan", *flags)
        assert (result.status, result.out) == (2, "")
        assert "hunter" not in result.err
        return result.err

    assert whichtests(shop, "plan", "--json").json["model"] is None
    assert "without --model" in refused("--model-url", server.url)
    assert "names no symbol" in refused("--focus", "is it worth it?")
    assert "names no symbol" in refused("--model", "--focus", "totl")
    assert "http or https" in refused("--model", "--model-url", server.url.removeprefix("http://"))
    assert "no user or password" in refused("--model", "--model-url", server.url.replace("//", "//me:hunter2@"))
    assert "must name a variable" in refused("--model", "--model-key-var", "hunter2")
    shop.write({"README.md": "# Shop\n\nIt sells.\n"})
    assert whichtests(shop, "plan", "--json", "--model", "--base", "HEAD").json["skipped"]
    wrong_settings = {
        f'[plan]\nmodel_url = "{server.url}"': "unknown setting 'model_url'",
        '[plan.analysts.money]\nfiles = ["shop"]': "needs `brief`",
        '[plan.analysts.money]\nbrief = "Cents."\nmatch = "("': "not a regular expression",
        '[plan.analysts.security]\nbrief = "Cents."': "a built-in analyst",
        "".join(f'[plan.analysts.a{number}]\nbrief = "Cents."\n' for number in range(21)): "at most 20",
    }
    for text, said in wrong_settings.items():
        shop.write({"whichtests.toml": text})
        assert said in refused("--model")
    monkeypatch.setenv("WHICHTESTS_MODEL_KEY", "hunter\n2")
    assert "key has a space" in refused("--model")
    monkeypatch.setenv("WHICHTESTS_MODEL_TIMEOUT", "soon")
    assert "length of time" in refused("--model")
    monkeypatch.delenv("WHICHTESTS_MODEL_NAME")
    assert "--model-name" in refused("--model")
    monkeypatch.delenv("WHICHTESTS_MODEL_URL")
    assert "has no default" in refused("--model")
    assert not server.requests


def test_no_more_than_100_kb_of_a_diff_and_no_file_of_keys_is_sent(shop, server):
    long = "".join(f"line {number} {'é' * 200}\n" for number in range(400))
    secrets = dict.fromkeys((".env.local", "deploy/secrets.yaml", "settings.json", "uv.lock"), "token = hunter2\n")
    shop.write(secrets | {f"prompts/{name}.txt": long for name in "abcd"})
    shop.write({"whichtests.toml": '[plan.patterns.all]\nmatch = "."\nfiles = [".env*", "deploy"]'})
    server.reply = lambda request: {"findings": [finding(file="prompts/a.txt", symbol="a.txt", line=400)]}
    answer = whichtests(shop, "plan", "--json", "--model", "--size", "small").json

    (request,) = server.requests
    sizes = [
        len(part.partition("\n+1| ")[2].encode()) for part in request.text.split("\n## ") if "File prompts" in part
    ]
    assert all(99_000 < size <= 100_000 for size in sizes)
    assert 100_000 < len(request.text.encode()) < 310_000
    assert "hunter2" not in request.text
    assert "not shown all of prompts/a.txt, nor of 3 more" in answer["notes"][0]
    assert answer["model"]["discarded"] == 1
