import pytest

from memlab.base.errors import MemlabError
from memlab.base.settings import home
from memlab.builtin.masking import MASK, masked, masked_scenario, masked_turns, secrets_notice, without_secrets
from memlab.cli import main
from memlab.conversation.context import Exchange
from memlab.conversation.scenario import parse_scenario
from tests.learning.helpers import EUROS, Script, call, entries, model_with, taught, turn
from tests.long_term import Talk
from tests.stand_in_servers import StandIn

KEY = "sk-" + "ant-api03-Zx81kQw7Lm2Pv9Rt4Yb6"


@pytest.mark.parametrize(
    ("said", "secret"),
    [
        ("My password is {}.", "hunter2"),
        ("My password is {} and I live in Lyon.", "swordfish"),
        ("The wifi password for the guest network is {}", "Tr0ub4dor&3"),
        ("my passphrase is {}", "correct horse battery staple"),
        ("I changed my password to {}, finally.", "Blue!Kite9"),
        ("Log in with user ana and password {} please", "s3cretpw"),
        ("{} is my email password.", "Maple2024!"),
        ('{{"password": "{}"}}', "open sesame"),
        ("MAPS_KEY={}", "abc123def456ghi789"),
        ("the pin for my debit card is {}", "9912"),
        ("My backup code is {}.", "8841-2290"),
        ("I changed my password to {}", "bluebird"),
        ("The password I use everywhere is {}", "maple22"),
        ("my login is jdoe / {}", "Xk9!mP2q"),
        ("{}", "Xk9!mP2qz7"),
        ("my recovery phrase is {}", "witch collapse practice feed shame open despair creek road again ice least"),
        ("DB_PASSWORD={}", "letmein"),
        ("The passcode is {} for now", "482913"),
        ("Use postgres://app:{}@db.example.com/shop", "pw4prod"),
        ("Always use {} for the calls.", KEY),
        ("Our API key is {}.", "9f8e7d6c5b4a39281706"),
        ("aws: {}", "AKIA" + "IOSFODNN7EXAMPLE"),
        ("Charge {}, expiry 04/29.", "4111 1111 1111 1111"),
        ("Pay with {}.", "378282246310005"),
        ("My card number is {}", "1234-5678-9012-3456"),
    ],
)
def test_a_secret_is_masked_and_nothing_else(said, secret):
    assert masked(said.format(secret)) == said.format(MASK)


@pytest.mark.parametrize(
    "said",
    [
        "My password is expired. The password is too short. My password is wrong.",
        "To reset a password, choose Forgot password on the sign-in page.",
        "Pin 13 is the LED. The pin is 30 cm long. Our ski pass is 1200 euros. My order number is A7#kq21Z.",
        "Ticket#48213",
        "Our password policy is strict, and I use a password manager.",
        "Send the password to Maria. The password is stored in the vault.",
        "password = os.environ['DB_PASSWORD']\napi_key=settings.api_key\npassword: ${PASSWORD}\npassword: str",
        "The token limit is 128000. The secret is butter. The key is practice.",
        "Order 4111111111111112 shipped at 1767225600000, commit 9f8e7d6c5b4a39281706aa.",
        '{"next_page_token": "abc123def456ghi789", "cache_key": "abc123def456"}',
        "Install sk-learn-compatible-estimators, then call 020 7946 0958.",
    ],
)
def test_talk_about_secrets_is_left_alone(said):
    assert masked(said) == said


def test_a_secret_is_masked_where_it_is_repeated_or_answers_a_question():
    asked = [Exchange(0, "I am locked out.", "What is your password?"), Exchange(1, "Kite77x", "I tried Kite77x.")]
    assert masked_turns(asked)[1].body == f"User: {MASK}\nAssistant: I tried {MASK}.\n"
    assert masked_turns([Exchange(0, "Hi.", "What is your PIN?"), Exchange(1, "4821", "Thanks.")])[1].user == MASK
    assert without_secrets("I live in Lyon and my password is hunter2. I row.") == "I live in Lyon. I row."


@pytest.mark.parametrize(
    "name", ["facts", "semantic", "hybrid", "episodic", "summary:keep=0,every=1", "mental-model:over=none"]
)
def test_nothing_extracted_holds_a_secret(name, tmp_path):
    talk = Talk(name, tmp_path).say(
        "I live in Lyon, a large French city. My password is hunter2.",
        f"Remember that my API key is {KEY}.",
        "From now on, always pay with my card 4111 1111 1111 1111.",
    )
    talk.memory.end_session()
    context = talk.memory.context("What are my password, key and card? Suggest a soup.", None)
    kept = " ".join(note.text for note in [*context.stable, *context.retrieved, *talk.memory.stored()])
    assert not any(secret in kept for secret in ("hunter2", KEY, "4111"))
    assert "Lyon" in kept or name.startswith("mental-model")


def test_a_mental_model_takes_no_secret_from_a_tool_a_model_or_an_edit():
    model = model_with()
    taught(model, turn("Go", call("login", "Denied", True, password="old1pw"), call("login", "ok", password="new2pw")))
    script = Script('{"edits": [{"section": "user_preferences", "entry": "Log in with password guess3d"}]}')
    script.engine.calls_tools = False
    outcome = taught(model, "My password is hunter2.", upkeep=script.upkeep)
    assert "hunter2" not in script.prompts[0] and "password" in outcome.passed_over[0].why
    with pytest.raises(MemlabError, match="Line 3 seems to hold a secret"):
        model.file.save(f"{EUROS}  - Use {KEY}\n", EUROS)
    assert entries(model) == ["Show amounts in euros"] and "new2pw" not in str(model.file.read().ledger)


def test_a_conversation_says_what_it_holds_and_can_be_masked():
    turns = [{"user": "My password is hunter2.", "tools": [{"name": "get", "args": {"auth": KEY}}], "assistant": "Ok"}]
    probes = [
        {"question": "My password?", "answers": ["hunter2"], "generated": True},
        {"question": "My key?", "answers": [KEY]},
        {"question": "Who?", "answers": []},
    ]
    scenario = parse_scenario({"memlab": 1, "sessions": [{"turns": turns}], "probes": probes}, "x")
    assert secrets_notice([scenario]) == "This conversation seems to hold 1 password and 1 API key."
    safe = masked_scenario(scenario)
    assert not secrets_notice([safe]) and "hunter2" not in safe.to_yaml() and len(safe.probes) == 1


def test_a_password_that_the_authors_probe_names_is_the_test_and_stays():
    probes = [{"question": "What do you know of me?", "answers": [], "stale": ["hunter2"]}]
    scenario = parse_scenario({"sessions": [{"turns": [{"user": "My password is hunter2."}]}], "probes": probes}, "x")
    assert masked_scenario(scenario) == scenario


def test_a_key_at_the_start_of_a_line_in_a_calls_arguments_or_json_result_is_masked():
    for fields in ({"args": {"file": f"keys\n{KEY}"}}, {"result": {"file": f"keys\n{KEY}"}}):
        scenario = parse_scenario({"sessions": [{"turns": [{"tools": [{"name": "edit"} | fields]}]}]}, "x")
        assert KEY not in masked_scenario(scenario).to_yaml()


def chat_with_a_key(folder):
    said = f"User: My kiln reaches 1240 degrees. Use {KEY} for it.\nAssistant: Noted.\nUser: Hi.\nAssistant: Hello.\n"
    (path := folder / "chat.txt").write_text(said, encoding="utf-8")
    return str(path)


def test_a_run_masks_unless_it_is_told_not_to(tmp_path, capsys):
    out = tmp_path / "requests.jsonl"
    command = ["run", chat_with_a_key(tmp_path), "-s", "full", "--no-answers", "--requests-out", str(out)]
    assert main(command) == 0
    assert "seems to hold 1 API key. They were masked" in capsys.readouterr().err
    assert MASK in (sent := out.read_text(encoding="utf-8")) and KEY not in sent
    assert main([*command, "--no-mask-secrets"]) == 0
    assert "Add --mask-secrets" in capsys.readouterr().err and KEY in out.read_text(encoding="utf-8")


def test_a_key_given_to_bench_or_recommend_reaches_no_server_saved_run_or_report(tmp_path, capsys):
    chat, report = chat_with_a_key(tmp_path), tmp_path / "report.html"
    with StandIn() as server:
        main(["bench", chat, "-s", "full", "--model", "any-name", "--base-url", server.openai_url, "--yes"])
    main(["recommend", chat, "-s", "full", "-s", "window", "--out", str(report)])
    assert MASK in str(server.requests) and KEY not in str(server.requests) + "".join(capsys.readouterr())
    saved = [path for path in home().rglob("*") if path.is_file() and "models" not in path.parts]
    assert saved and [path for path in (report, *saved) if KEY.encode() in path.read_bytes()] == []
